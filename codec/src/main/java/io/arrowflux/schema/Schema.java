package io.arrowflux.schema;

import io.arrowflux.error.ArrowException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that every batch of a stream has, in order, and the stream's metadata. */
public final class Schema {
  private static final int AMBIGUOUS = -1;
  private static final int MOST_NAMES_SHOWN = 100;

  private final List<Field> fields;
  private final Metadata metadata;
  private volatile @Nullable Map<String, Integer> positions;

  private Schema(List<Field> fields, Metadata metadata) {
    this.fields = List.copyOf(fields);
    this.metadata = Objects.requireNonNull(metadata, "metadata");
  }

  /** A schema with no metadata. */
  public static Schema of(Field... fields) {
    return of(List.of(fields));
  }

  /** A schema with no metadata. */
  public static Schema of(List<Field> fields) {
    return new Schema(fields, Metadata.EMPTY);
  }

  /**
   * A schema that all of these can be conformed to, so that their streams can be joined. It has
   * every column, by name, in a type that is wide enough. Of the schemas' own metadata, it keeps
   * the pairs that all of them have.
   *
   * @throws ArrowException naming a column whose types have nothing in common
   */
  public static Schema common(Schema first, Schema... others) {
    Schema common = first;
    for (Schema other : others) {
      common =
          new Schema(
              CommonSchema.fields(common.fields, other.fields),
              Metadata.of(
                  common.metadata.entries().stream()
                      .filter(other.metadata.entries()::contains)
                      .toList()));
    }
    return common;
  }

  /** The columns, in order. */
  public List<Field> fields() {
    return fields;
  }

  /** The column at a position. */
  public Field field(int index) {
    return fields.get(index);
  }

  /** The column with a name; see {@link #indexOf}. */
  public Field field(String name) {
    return fields.get(indexOf(name));
  }

  /** The stream's metadata. */
  public Metadata metadata() {
    return metadata;
  }

  /** Whether at least one column has this name. */
  public boolean contains(String name) {
    return positions().containsKey(name);
  }

  /**
   * The position of the column with a name.
   *
   * @throws ArrowException listing the columns, if none or several have that name
   */
  public int indexOf(String name) {
    Integer position = positions().get(name);
    if (position == null) {
      throw ArrowException.Kind.MISMATCH.because(
          "no column is named \"%s\"; the columns are %s", name, names());
    }
    if (position == AMBIGUOUS) {
      throw ArrowException.Kind.MISMATCH.because(
          "several columns are named \"%s\", so choose by position; the columns are %s",
          name, names());
    }
    return position;
  }

  /** This schema with other metadata. */
  public Schema withMetadata(Metadata metadata) {
    return new Schema(fields, metadata);
  }

  /** This schema with a field in place of the one with the same name, or else at the end. */
  public Schema withField(Field field) {
    List<Field> changed = new ArrayList<>(fields);
    if (contains(field.name())) {
      changed.set(indexOf(field.name()), field);
    } else {
      changed.add(field);
    }
    return new Schema(changed, metadata);
  }

  /**
   * This schema with one column under another name.
   *
   * @throws ArrowException if no column has the name, or another has the new one
   */
  public Schema rename(String name, String newName) {
    int position = indexOf(name);
    if (!name.equals(newName) && contains(newName)) {
      throw ArrowException.Kind.MISMATCH.because("a column is named \"%s\" already", newName);
    }
    List<Field> changed = new ArrayList<>(fields);
    changed.set(position, fields.get(position).withName(newName));
    return new Schema(changed, metadata);
  }

  /** The named columns, in the order given. */
  public Schema select(String... names) {
    return select(Stream.of(names).mapToInt(this::indexOf).toArray());
  }

  /** The columns at the given positions, in the order given. */
  public Schema select(int... positions) {
    for (int position : positions) {
      if (position < 0 || position >= fields.size()) {
        throw ArrowException.Kind.MISMATCH.because(
            "no column is at position %d; the %d columns are %s", position, fields.size(), names());
      }
    }
    return new Schema(IntStream.of(positions).mapToObj(fields::get).toList(), metadata);
  }

  /**
   * Checks that another schema has the same fields. The schemas' own metadata may differ.
   *
   * @throws ArrowException naming the first difference
   */
  public void requireSameFields(Schema actual) {
    if (fields.equals(actual.fields)) {
      return;
    }
    if (fields.size() != actual.fields.size()) {
      throw ArrowException.Kind.MISMATCH.because(
          "expected the columns %s, found %s", names(), actual.names());
    }
    int at =
        IntStream.range(0, fields.size())
            .filter(i -> !field(i).equals(actual.field(i)))
            .findFirst()
            .orElseThrow();
    String expected = field(at).toString();
    String found = actual.field(at).toString();
    throw expected.equals(found)
        ? ArrowException.Kind.MISMATCH.because(
            "column %d, \"%s\", has other metadata than expected", at, expected)
        : ArrowException.Kind.MISMATCH.because(
            "expected column %d to be \"%s\", found \"%s\"", at, expected, found);
  }

  private Map<String, Integer> positions() {
    Map<String, Integer> known = positions;
    if (known == null) {
      known = new HashMap<>();
      for (int i = 0; i < fields.size(); i++) {
        known.merge(fields.get(i).name(), i, (first, second) -> AMBIGUOUS);
      }
      positions = known;
    }
    return known;
  }

  private String names() {
    String end = fields.size() > MOST_NAMES_SHOWN ? ", ...]" : "]";
    return fields.stream()
        .limit(MOST_NAMES_SHOWN)
        .map(Field::name)
        .collect(Collectors.joining(", ", "[", end));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Schema that
            && fields.equals(that.fields)
            && metadata.equals(that.metadata));
  }

  @Override
  public int hashCode() {
    return 31 * fields.hashCode() + metadata.hashCode();
  }

  @Override
  public String toString() {
    return fields.toString();
  }
}
