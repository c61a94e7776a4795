package io.arrowflux.cli;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.schema.Metadata;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** How a source is read: the decoder's options, and the size of the chunks that it is fed. */
record Reading(DecodeOptions options, OptionalInt chunkSize) {
  static final Reading DEFAULT = new Reading(DecodeOptions.defaults(), OptionalInt.empty());

  Reading withFooterListener(Consumer<Metadata> listener) {
    return new Reading(options.withFooterListener(listener), chunkSize);
  }
}
