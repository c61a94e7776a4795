package io.arrowflux.text;

import io.arrowflux.compute.PlainTypes;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one JSON input. */
final class JsonRecords implements Parser {
  private static final int BLOCK_BYTES = 1 << 20;

  /**
   * Limits a block's bytes times the number of columns, because even a row of three bytes takes a
   * slot in every column.
   */
  private static final int MOST_BYTES_BY_COLUMNS = 8 << 20;

  private final Settings settings;
  private final List<JsonValue> columns;
  private final List<Field> fields;
  private final Schema schema;

  private JsonRecords(List<JsonValue> columns, List<Field> fields, Settings settings) {
    this.settings = settings;
    this.columns = columns;
    this.fields = fields;
    schema = settings.resultOf(fields);
  }

  /** Null if the sample has no whole row. */
  static @Nullable JsonRecords of(InputStart sample, Settings settings) {
    var shape = new JsonShape(settings, new AtomicInteger());
    if (settings.schema == null && !look(sample, shape, settings)) {
      return null;
    }
    var inference = new Inference(shape.allSeen().toList(), ',', settings);
    List<JsonValue> columns = new ArrayList<>();
    if (settings.schema != null) {
      settings
          .resultOf(settings.schema.fields())
          .fields()
          .forEach(field -> columns.add(JsonValue.declared(PlainTypes.of(field), settings)));
    } else {
      Stream.concat(shape.members.keySet().stream(), settings.types.keySet().stream().sorted())
          .distinct()
          .filter(name -> !settings.skips(name))
          .forEach(
              name -> {
                Field declared = settings.declared(name);
                columns.add(
                    declared != null
                        ? JsonValue.declared(PlainTypes.of(declared), settings)
                        : Objects.requireNonNull(shape.members.get(name)).valueOf(name, inference));
              });
    }
    return new JsonRecords(
        columns,
        columns.stream()
            .map(
                column ->
                    settings.types.containsKey(column.field().name())
                        ? column.field().withType(settings.types.get(column.field().name()))
                        : column.field())
            .toList(),
        settings);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public int headerBytes() {
    return 0;
  }

  @Override
  public int blockBytes() {
    return (int)
        Math.max(64, Math.min(BLOCK_BYTES, MOST_BYTES_BY_COLUMNS / Math.max(1, slotsIn(fields))));
  }

  @Override
  public Cutter cutter() {
    return new JsonCutter();
  }

  @Override
  public PendingRows newRows() {
    return new PendingRows(fields, schema);
  }

  @Override
  public int parse(byte[] block, int length, PendingRows rows) {
    var members = new JsonMembers(columns, List.of(rows.columns), settings::skips);
    JsonTokens.forEach(
        block,
        length,
        settings,
        json -> {
          JsonTokens.requireRow(json);
          members.read(json);
          rows.endRow();
        });
    return InputStart.linesIn(block, length);
  }

  /**
   * Notes the sample's rows up to the first that is at fault, and returns whether that is enough.
   */
  private static boolean look(InputStart sample, JsonShape shape, Settings settings) {
    byte[] text = sample.bytes().clone();
    int cut = new JsonCutter().lastEnd(text, 0, text.length);
    var rows = new AtomicInteger();
    try {
      JsonTokens.forEach(
          text,
          sample.whole() ? text.length : cut,
          settings,
          json -> {
            JsonTokens.requireRow(json);
            shape.addObject(json, name -> settings.skips(name) || settings.types.containsKey(name));
            rows.incrementAndGet();
          });
    } catch (LineFault fault) {
      if (rows.get() == 0) {
        throw fault;
      }
    }
    return rows.get() > 0 || sample.whole();
  }

  private static long slotsIn(List<Field> fields) {
    return fields.stream().mapToLong(field -> 1 + slotsIn(field.type().children())).sum();
  }
}
