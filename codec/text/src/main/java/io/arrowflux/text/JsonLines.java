package io.arrowflux.text;

import io.arrowflux.schema.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One JSON object for each row, each on a line of its own. It also reads objects that span lines,
 * and an array of objects. A key that a row lacks is a null.
 */
public final class JsonLines extends TextFormat<JsonLines> {
  private static final JsonLines DEFAULTS = new JsonLines(new Settings());

  private JsonLines(Settings settings) {
    super(settings);
  }

  /** Infers the schema, and reads and writes UTF-8. */
  public static JsonLines defaults() {
    return DEFAULTS;
  }

  @Override
  public String ending() {
    return "ndjson";
  }

  /** With a schema, nothing is inferred, so the smallest sample is enough. */
  @Override
  int sampleBytes() {
    return settings.schema == null ? settings.sampleBytes : 1;
  }

  @Override
  JsonLines copy(Settings changed) {
    return new JsonLines(changed);
  }

  @Override
  @Nullable Parser parserFor(InputStart sample) {
    return JsonRecords.of(sample, settings);
  }

  @Override
  Printer printerFor(Schema schema) {
    return batch ->
        JsonPrinter.print(
            printer -> {
              for (int row = 0; row < batch.rowCount(); row++) {
                printer.writeRow(batch, row);
              }
            });
  }
}
