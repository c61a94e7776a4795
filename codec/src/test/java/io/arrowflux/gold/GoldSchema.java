package io.arrowflux.gold;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Reads the schema of Arrow's integration JSON. */
final class GoldSchema {
  private GoldSchema() {}

  static Schema read(JsonNode schema) {
    return Schema.of(fields(schema.get("fields"))).withMetadata(metadata(schema));
  }

  /** Some gold files name a map's children unlike their JSON, and order metadata unlike it. */
  static Schema comparable(Schema schema) {
    return Schema.of(schema.fields().stream().map(GoldSchema::comparable).toList())
        .withMetadata(schema.metadata());
  }

  private static Field comparable(Field field) {
    return field.type() instanceof DataType.MapOf map
        ? field.withType(
            new DataType.MapOf(
                map.entries()
                    .withName("entries")
                    .withType(
                        DataType.structOf(
                            map.key().withName("key"), map.value().withName("value"))),
                map.keysSorted()))
        : field.withMetadata(
            Metadata.of(
                field.metadata().entries().stream()
                    .sorted(Comparator.comparing(Metadata.Entry::key))
                    .toList()));
  }

  static Stream<JsonNode> items(JsonNode array) {
    return StreamSupport.stream(array.spliterator(), false);
  }

  private static List<Field> fields(JsonNode fields) {
    return items(fields).map(GoldSchema::field).toList();
  }

  private static Field field(JsonNode field) {
    DataType type = type(field.get("type"), fields(field.path("children")));
    JsonNode encoding = field.get("dictionary");
    if (encoding != null) {
      type =
          new DataType.Dictionary(
              (DataType.Int) type(encoding.get("indexType"), List.of()),
              type,
              encoding.get("isOrdered").asBoolean(),
              encoding.get("id").asLong());
    }
    return new Field(
        field.get("name").asText(), type, field.get("nullable").asBoolean(), metadata(field));
  }

  private static Metadata metadata(JsonNode owner) {
    return Metadata.of(
        items(owner.path("metadata"))
            .map(
                pair ->
                    new Metadata.Entry(
                        pair.get("key").asText().getBytes(UTF_8),
                        pair.get("value").asText().getBytes(UTF_8)))
            .toList());
  }

  private static DataType type(JsonNode type, List<Field> children) {
    String name = type.get("name").asText();
    String unit = type.path("unit").asText();
    return switch (name) {
      case "null" -> DataType.NULL;
      case "bool" -> DataType.BOOL;
      case "int" ->
          new DataType.Int(type.get("bitWidth").asInt(), type.get("isSigned").asBoolean());
      case "floatingpoint" ->
          new DataType.FloatingPoint(
              16 << List.of("HALF", "SINGLE", "DOUBLE").indexOf(type.get("precision").asText()));
      case "decimal" ->
          new DataType.Decimal(
              type.get("precision").asInt(),
              type.get("scale").asInt(),
              type.path("bitWidth").asInt(128));
      case "date" -> unit.equals("DAY") ? DataType.DATE32 : DataType.DATE64;
      case "time" -> new DataType.Time(TimeUnit.valueOf(unit));
      case "timestamp" ->
          new DataType.Timestamp(TimeUnit.valueOf(unit), type.path("timezone").asText(""));
      case "duration" -> new DataType.Duration(TimeUnit.valueOf(unit));
      case "interval" -> new DataType.Interval(DataType.Interval.Unit.valueOf(unit));
      case "utf8" -> DataType.UTF8;
      case "largeutf8" -> DataType.LARGE_UTF8;
      case "utf8view" -> DataType.UTF8_VIEW;
      case "binary" -> DataType.BINARY;
      case "largebinary" -> DataType.LARGE_BINARY;
      case "binaryview" -> DataType.BINARY_VIEW;
      case "fixedsizebinary" -> new DataType.FixedSizeBinary(type.get("byteWidth").asInt());
      case "list", "largelist" -> new DataType.ListOf(children.get(0), name.startsWith("large"));
      case "listview", "largelistview" ->
          new DataType.ListView(children.get(0), name.startsWith("large"));
      case "fixedsizelist" ->
          new DataType.FixedSizeList(children.get(0), type.get("listSize").asInt());
      case "map" -> new DataType.MapOf(children.get(0), type.get("keysSorted").asBoolean());
      case "struct" -> new DataType.Struct(children);
      case "union" ->
          new DataType.Union(
              type.get("mode").asText().equals("DENSE"),
              children,
              items(type.get("typeIds")).map(JsonNode::asInt).toList());
      case "runendencoded" -> new DataType.RunEndEncoded(children.get(0), children.get(1));
      default -> throw new IllegalArgumentException("unknown type " + type);
    };
  }
}
