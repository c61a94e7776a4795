package io.arrowflux.cli;

import io.arrowflux.ipc.Frame;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import reactor.core.scheduler.Schedulers;

@Command(name = "inspect", description = "Print the schema, then a line per message.")
final class InspectCommand implements Runnable {
  private static final String LINE = "%12s  %-10s %10s %10s %12s %10s";
  private static final String INDENT = "  ";

  private final Shell shell;
  private @Nullable Schema lastSchema;

  @Parameters(paramLabel = "SRC", description = "The stream or file to read.")
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private Location source;

  @Mixin private final RequestOptions request = new RequestOptions();

  InspectCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public void run() {
    Failures.awaitPrinting(
        request
            .source(source)
            .frames()
            .publishOn(Schedulers.boundedElastic(), 1)
            .doOnNext(this::printFrame));
  }

  private void printFrame(Frame frame) {
    frame.schema().filter(schema -> !schema.equals(lastSchema)).ifPresent(this::printSchema);
    shell.print(
        LINE.formatted(
            frame.offset(),
            label(frame.kind()),
            frame.rowCount(),
            frame.metadata().remaining(),
            frame.body().remaining(),
            frame.paddingBytes()));
  }

  private void printSchema(Schema schema) {
    if (lastSchema != null) {
      shell.print("");
    }
    lastSchema = schema;
    shell.print("schema");
    for (Field field : schema.fields()) {
      shell.print(INDENT + field);
      printFieldMetadata(field, "");
    }
    if (!schema.metadata().isEmpty()) {
      shell.print("metadata");
      schema.metadata().entries().forEach(entry -> shell.print(INDENT + entry));
    }
    shell.print("");
    shell.print(LINE.formatted("offset", "kind", "rows", "metadata", "body", "padding"));
  }

  /** A child's pairs follow its path, since its type is part of the column's one line. */
  private void printFieldMetadata(Field field, String path) {
    field.metadata().entries().forEach(entry -> shell.print(INDENT + INDENT + path + entry));
    DataType type =
        field.type() instanceof DataType.Dictionary encoded ? encoded.values() : field.type();
    type.children().forEach(child -> printFieldMetadata(child, path + child.name() + ": "));
  }

  private static String label(Frame.Kind kind) {
    return switch (kind) {
      case SCHEMA -> "schema";
      case DICTIONARY_BATCH -> "dictionary";
      case RECORD_BATCH -> "batch";
      case END -> "end";
    };
  }
}
