package io.arrowflux.gold;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.arrowflux.column.CalendarInterval;
import io.arrowflux.column.UnionColumn;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Plain;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/**
 * Reads Arrow's integration JSON into the form of {@link Plain#counted}, without the codec's help.
 */
final class GoldValues {
  private final JsonNode root;

  GoldValues(Path gzippedJson) throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(gzippedJson))) {
      root = new ObjectMapper().readTree(in);
    }
  }

  Schema schema() {
    return GoldSchema.read(root.get("schema"));
  }

  /** Each batch's columns' values. */
  List<List<List<Object>>> batches() {
    List<Field> fields = schema().fields();
    return GoldSchema.items(root.get("batches"))
        .map(
            batch ->
                IntStream.range(0, fields.size())
                    .mapToObj(
                        i ->
                            values(
                                fields.get(i).type(),
                                batch.get("columns").get(i),
                                0,
                                batch.get("count").asInt()))
                    .toList())
        .toList();
  }

  private List<Object> values(DataType type, JsonNode column, int from, int count) {
    return IntStream.range(from, from + count).mapToObj(row -> value(type, column, row)).toList();
  }

  private Object value(DataType type, JsonNode column, int row) {
    JsonNode children = column.path("children");
    int offset = column.path("OFFSET").path(row).asInt();
    if (type instanceof DataType.Null || column.path("VALIDITY").path(row).asInt(1) == 0) {
      return null;
    } else if (type instanceof DataType.Dictionary encoded) {
      return value(encoded.values(), dictionary(encoded.id()), column.get("DATA").get(row).asInt());
    } else if (type instanceof DataType.RunEndEncoded runs) {
      long run =
          GoldSchema.items(children.get(0).get("DATA")).filter(end -> end.asLong() <= row).count();
      return value(runs.values().type(), children.get(1), (int) run);
    } else if (type instanceof DataType.Union union) {
      int child = union.typeIds().indexOf(column.get("TYPE_ID").get(row).asInt());
      Object chosen =
          value(
              union.children().get(child).type(),
              children.get(child),
              union.dense() ? offset : row);
      return Plain.of(new UnionColumn.Variant(child, chosen));
    } else if (type instanceof DataType.Struct struct) {
      return IntStream.range(0, children.size())
          .mapToObj(i -> value(struct.children().get(i).type(), children.get(i), row))
          .toList();
    } else if (type instanceof DataType.FixedSizeList fixed) {
      return values(fixed.element().type(), children.get(0), row * fixed.size(), fixed.size());
    } else if (!type.children().isEmpty()) {
      int size =
          column.has("SIZE")
              ? column.get("SIZE").get(row).asInt()
              : column.get("OFFSET").get(row + 1).asInt() - offset;
      return values(type.children().get(0).type(), children.get(0), offset, size);
    }
    return column.has("VIEWS") ? view(type, column, row) : flat(type, column.get("DATA").get(row));
  }

  private JsonNode dictionary(long id) {
    return GoldSchema.items(root.get("dictionaries"))
        .filter(dictionary -> dictionary.get("id").asLong() == id)
        .findFirst()
        .orElseThrow()
        .at("/data/columns/0");
  }

  private static Object view(DataType type, JsonNode column, int row) {
    JsonNode view = column.get("VIEWS").get(row);
    if (view.has("INLINED")) {
      return flat(type, view.get("INLINED"));
    }
    int offset = view.get("OFFSET").asInt();
    String buffer =
        column.get("VARIADIC_DATA_BUFFERS").get(view.get("BUFFER_INDEX").asInt()).asText();
    byte[] bytes =
        HexFormat.of().parseHex(buffer, 2 * offset, 2 * (offset + view.get("SIZE").asInt()));
    return type instanceof DataType.Utf8 ? new String(bytes, UTF_8) : Plain.of(bytes);
  }

  private static Object flat(DataType type, JsonNode value) {
    if (type instanceof DataType.Bool) {
      return value.asBoolean();
    } else if (type instanceof DataType.FloatingPoint number) {
      return number.bitWidth() == Double.SIZE
          ? value.asDouble()
          : (double) (float) value.asDouble();
    } else if (type instanceof DataType.Decimal decimal) {
      return new BigDecimal(new BigInteger(value.asText()), decimal.scale());
    } else if (type instanceof DataType.Utf8) {
      return value.asText();
    } else if (type instanceof DataType.Binary || type instanceof DataType.FixedSizeBinary) {
      return Plain.of(HexFormat.of().parseHex(value.asText()));
    } else if (type instanceof DataType.Interval) {
      return new CalendarInterval(
          value.isObject() ? value.path("months").asInt() : value.asInt(),
          value.path("days").asInt(),
          value.path("nanoseconds").asLong() + value.path("milliseconds").asLong() * 1_000_000);
    }
    return new BigInteger(value.asText());
  }
}
