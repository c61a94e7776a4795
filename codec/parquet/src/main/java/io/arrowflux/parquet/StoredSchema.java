package io.arrowflux.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.ArrowMessages;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * The Arrow schema that a writer leaves in a file's metadata. It restores what Parquet's types
 * cannot express.
 */
final class StoredSchema {
  private static final String KEY = "ARROW:schema";

  /**
   * The key of the exact schema. It is written only if the schema stored for other readers differs.
   */
  private static final String EXACT_KEY = "arrowflux:schema";

  private StoredSchema() {}

  /**
   * The key-value pairs that store a schema. The schema's own metadata is also written as plain
   * pairs, where other readers look for pandas' metadata.
   */
  static List<KeyValue> write(Schema schema) {
    Stream<KeyValue> own =
        schema.metadata().entries().stream()
            .filter(entry -> !isSchema(entry.key()))
            .map(entry -> new KeyValue(entry.key()).setValue(entry.value()));
    Schema forOthers =
        Schema.of(schema.fields().stream().map(StoredSchema::forOthers).toList())
            .withMetadata(schema.metadata());
    return Stream.concat(
            own,
            forOthers.equals(schema)
                ? Stream.of(pairOf(KEY, schema))
                : Stream.of(pairOf(KEY, forOthers), pairOf(EXACT_KEY, schema)))
        .toList();
  }

  private static KeyValue pairOf(String key, Schema schema) {
    return new KeyValue(key)
        .setValue(Base64.getEncoder().encodeToString(ArrowMessages.encodeSchema(schema)));
  }

  private static boolean isSchema(String key) {
    return key.equals(KEY) || key.equals(EXACT_KEY);
  }

  private static Field forOthers(Field field) {
    return field.withType(forOthers(field.type()));
  }

  /**
   * The type to declare to other readers. Times in seconds are stored as milliseconds, and Polars
   * would read wrong values if they were declared as seconds.
   */
  private static DataType forOthers(DataType type) {
    if (type instanceof DataType.Time time && time.unit() == TimeUnit.SECOND) {
      return new DataType.Time(TimeUnit.MILLISECOND);
    } else if (type instanceof DataType.Dictionary coded) {
      return new DataType.Dictionary(
          coded.indices(), forOthers(coded.values()), coded.ordered(), coded.id());
    } else if (type instanceof DataType.RunEndEncoded runs) {
      return new DataType.RunEndEncoded(runs.runEnds(), forOthers(runs.values()));
    }
    return type.children().isEmpty()
        ? type
        : withChildren(type, type.children().stream().map(StoredSchema::forOthers).toList());
  }

  /**
   * The stored Arrow schema, or null if the file has no usable one. The file's Parquet schema is
   * then used alone.
   */
  static @Nullable Schema read(FileMetaData file, int columns) {
    try {
      return pairsOf(file)
          .filter(pair -> isSchema(pair.getKey()) && pair.isSetValue())
          .sorted(Comparator.comparing(pair -> pair.getKey().equals(KEY)))
          .map(
              pair ->
                  ArrowMessages.decodeSchema(
                      ByteBuffer.wrap(Base64.getMimeDecoder().decode(pair.getValue()))))
          .filter(schema -> schema.fields().size() == columns)
          .findFirst()
          .orElse(null);
    } catch (ArrowException | IllegalArgumentException unusable) {
      return null;
    }
  }

  static Metadata otherMetadata(FileMetaData file) {
    return Metadata.of(
        pairsOf(file)
            .filter(pair -> !isSchema(pair.getKey()))
            .map(
                pair ->
                    new Metadata.Entry(
                        pair.getKey().getBytes(UTF_8),
                        Objects.requireNonNullElse(pair.getValue(), "").getBytes(UTF_8)))
            .toList());
  }

  /** Applies the stored Arrow field to a node, as far as it agrees with the file's own schema. */
  static Node restored(Node node, Field stored) {
    return restored(node, stored, false);
  }

  /**
   * Also restores the names of a list's element and a map's parts, which Parquet replaces with
   * fixed names.
   */
  private static Node restored(Node node, Field stored, boolean isEntries) {
    DataType natural = node.field().type();
    DataType wanted = stored.type();
    DataType values = LayoutKind.fullyDecoded(wanted);
    List<Node> children = node.children();
    DataType type;
    if (node.leaf() != null) {
      DataType scalar = scalarOf(natural, values);
      type = scalar.equals(values) ? wanted : scalar;
    } else if (hasSameShape(natural, values)) {
      boolean ownNames = natural instanceof DataType.Struct && !isEntries;
      children =
          IntStream.range(0, children.size())
              .mapToObj(
                  i -> {
                    Node child =
                        restored(
                            node.children().get(i),
                            values.children().get(i),
                            natural instanceof DataType.MapOf);
                    return ownNames
                        ? child
                        : child.with(
                            child.field().withName(values.children().get(i).name()),
                            child.children());
                  })
              .toList();
      DataType nested = withChildren(values, children.stream().map(Node::field).toList());
      type = nested.equals(values) ? wanted : nested;
    } else {
      return node;
    }
    boolean sameKind = LayoutKind.fullyDecoded(type).getClass() == values.getClass();
    return node.with(
        new Field(
            node.field().name(),
            type,
            node.field().nullable(),
            sameKind ? stored.metadata() : node.field().metadata()),
        children);
  }

  /**
   * A timestamp keeps the file's unit, since the writer may have changed the unit on purpose. Only
   * seconds are restored, because Parquet lacks them and the writer had no choice.
   */
  private static DataType scalarOf(DataType natural, DataType stored) {
    if (natural instanceof DataType.Timestamp own && stored instanceof DataType.Timestamp at) {
      boolean zoneWasLost =
          own.timezone().isEmpty() != at.timezone().isEmpty() && own.unit() != TimeUnit.NANOSECOND;
      return zoneWasLost
          ? own
          : new DataType.Timestamp(
              at.unit() == TimeUnit.SECOND ? at.unit() : own.unit(), at.timezone());
    }
    boolean isSame = ParquetTypes.isScalar(stored) && ParquetTypes.storedAs(stored).equals(natural);
    return isSame
            || (natural instanceof DataType.Decimal own
                && stored instanceof DataType.Decimal other
                && own.scale() == other.scale()
                && own.precision() == other.precision())
        ? stored
        : natural;
  }

  private static boolean hasSameShape(DataType natural, DataType stored) {
    return natural instanceof DataType.ListOf
        ? LayoutKind.of(stored).isList() && !(stored instanceof DataType.MapOf)
        : natural.getClass() == stored.getClass()
            && natural.children().size() == stored.children().size();
  }

  private static DataType withChildren(DataType type, List<Field> children) {
    Field first = children.get(0);
    if (type instanceof DataType.ListOf list) {
      return new DataType.ListOf(first, list.large());
    } else if (type instanceof DataType.ListView views) {
      return new DataType.ListView(first, views.large());
    } else if (type instanceof DataType.FixedSizeList fixed) {
      return new DataType.FixedSizeList(first, fixed.size());
    }
    return type instanceof DataType.MapOf map
        ? new DataType.MapOf(first, map.keysSorted())
        : new DataType.Struct(children);
  }

  private static Stream<KeyValue> pairsOf(FileMetaData file) {
    return file.isSetKey_value_metadata() ? file.getKey_value_metadata().stream() : Stream.empty();
  }
}
