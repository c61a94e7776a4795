package io.arrowflux.cli;

import io.arrowflux.ipc.DecodeOptions;
import java.util.OptionalInt;

/** How a source is read: the decoder's options, and the size of the chunks that it is fed. */
record Reading(DecodeOptions options, OptionalInt chunkSize) {
  static final Reading DEFAULT = new Reading(DecodeOptions.defaults(), OptionalInt.empty());
}
