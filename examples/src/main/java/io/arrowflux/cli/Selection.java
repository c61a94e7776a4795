package io.arrowflux.cli;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --select}. The decoder applies it, and so skips the other columns. */
final class Selection {
  @Option(
      names = "--select",
      paramLabel = "NAME",
      split = ",",
      description = "Keep these columns, in this order.")
  private String @Nullable [] columns;

  Reading reading(OptionalInt chunkSize, @Nullable Schema schema) {
    return columns == null
        ? new Reading(DecodeOptions.defaults(), chunkSize, null, schema)
        : new Reading(
            DecodeOptions.defaults().withColumns(columns), chunkSize, List.of(columns), null);
  }

  Reading reading() {
    return reading(OptionalInt.empty(), null);
  }
}
