package io.arrowflux.text;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The options of a text format. They change only in a fresh copy, before the format that holds it
 * is returned.
 */
final class Settings implements Cloneable {
  Charset charset = StandardCharsets.UTF_8;
  @Nullable Schema schema;
  Map<String, DataType> types = Map.of();
  @Nullable List<String> columns;
  RoundingMode rounding = RoundingMode.UNNECESSARY;
  @Nullable Boolean dayFirst;
  int sampleBytes = 1 << 20;
  int maxLineBytes = (int) Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);
  int maxColumns = 10_000;
  int maxNestingDepth = 64;

  // Options that only CSV has.
  @Nullable Character separator;
  @Nullable Character decimalMark;
  @Nullable Boolean header;
  @Nullable Integer skippedLines;
  @Nullable Boolean keepsEmptyRows;
  Set<String> nulls = Set.of();
  boolean escapesFormulas = true;

  @Override
  protected Settings clone() {
    try {
      return (Settings) super.clone();
    } catch (CloneNotSupportedException impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** The options that decide which rows and values are read, in the same order in every run. */
  List<@Nullable Object> ofReading() {
    return Arrays.<@Nullable Object>asList(
        charset,
        schema,
        new TreeMap<>(types),
        columns == null ? null : delimited(columns),
        rounding,
        dayFirst,
        sampleBytes,
        separator,
        decimalMark,
        header,
        skippedLines,
        keepsEmptyRows,
        delimited(new TreeSet<>(nulls)));
  }

  /** With each text's length, since an empty text or a comma would make two lists print alike. */
  private static List<String> delimited(Collection<String> texts) {
    return texts.stream().map(text -> text.length() + ":" + text).toList();
  }

  /** The type that the user has given a column, if any. */
  @Nullable Field declared(String name) {
    DataType type = types.get(name);
    return type != null
        ? Field.nullable(name, type)
        : schema != null && schema.contains(name) ? schema.field(name) : null;
  }

  /** Whether a column is left out on purpose. */
  boolean skips(String name) {
    return columns != null && !columns.contains(name);
  }

  /** The schema of the result, given the fields that are read. */
  Schema resultOf(List<Field> found) {
    Schema own = Schema.of(found);
    // Fails for an unknown column.
    types.keySet().stream().filter(name -> !skips(name)).forEach(own::indexOf);
    Schema all =
        schema == null
            ? own
            : Schema.of(
                    schema.fields().stream()
                        .map(
                            field ->
                                types.containsKey(field.name())
                                    ? field.withType(types.get(field.name()))
                                    : field)
                        .toList())
                .withMetadata(schema.metadata());
    return columns == null ? all : all.select(columns.toArray(String[]::new));
  }

  void requireFewColumns(long count) {
    if (count > maxColumns) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "there are more than %d columns; the option is maxColumns", maxColumns);
    }
  }

  /** Whether these are the names of the schema that was given. */
  boolean namesColumns(List<String> names) {
    return schema != null && names.equals(schema.fields().stream().map(Field::name).toList());
  }
}
