package io.arrowflux.cli;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * How a source is read.
 *
 * @param chunkSize of the chunks that the decoder is fed
 * @param columns those that the options select, for the other formats
 * @param schema what the rows are going to be conformed to
 */
record Reading(
    DecodeOptions options,
    OptionalInt chunkSize,
    @Nullable List<String> columns,
    @Nullable Schema schema) {
  static final Reading DEFAULT =
      new Reading(DecodeOptions.defaults(), OptionalInt.empty(), null, null);

  Reading withOptions(DecodeOptions others) {
    return new Reading(others, chunkSize, columns, schema);
  }
}
