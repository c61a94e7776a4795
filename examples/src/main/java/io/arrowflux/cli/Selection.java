package io.arrowflux.cli;

import io.arrowflux.ipc.DecodeOptions;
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

  DecodeOptions decoding() {
    return columns == null
        ? DecodeOptions.defaults()
        : DecodeOptions.defaults().withColumns(columns);
  }
}
