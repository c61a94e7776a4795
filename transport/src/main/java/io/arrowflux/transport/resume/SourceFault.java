package io.arrowflux.transport.resume;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.Optional;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Tells a resuming client that the server's source has bad data, which another try would not mend.
 * TCP and HTTP have no status after their first byte, so it travels in the stream's metadata. Only
 * the kind is sent, since an error's text may quote data that the client must not see.
 */
final class SourceFault {
  private static final String KEY = "arrowflux:fault";

  private SourceFault() {}

  /** The stream, with an empty batch before such an error. */
  static ArrowStream toldIn(ArrowStream stream) {
    return stream.transform(
        all ->
            all.onErrorResume(
                ArrowException.class,
                fault ->
                    Mono.just(
                            RecordBatch.builder(stream.schema())
                                .build()
                                .withMetadata(markOf(fault)))
                        .concatWith(Mono.error(fault))));
  }

  /** The answer for a source that failed before it had a schema. */
  static ArrowStream inPlaceOfStream(ArrowException fault) {
    return toldIn(ArrowStream.of(Schema.of().withMetadata(markOf(fault)), Flux.error(fault)));
  }

  /** The fault that a schema's or a batch's metadata tells of. */
  static Optional<ArrowException> in(Metadata metadata) {
    return metadata
        .get(KEY)
        .map(SourceFault::kindNamed)
        .map(
            kind ->
                kind.because(
                    "the server cannot read its source any further; its own log has the reason"));
  }

  private static ArrowException.Kind kindNamed(String name) {
    return Stream.of(ArrowException.Kind.values())
        .filter(kind -> kind.name().equals(name))
        .findFirst()
        .orElse(ArrowException.Kind.MALFORMED);
  }

  private static Metadata markOf(ArrowException fault) {
    return Metadata.of(KEY, fault.kind().name());
  }
}
