package io.arrowflux.transport.resume;

import io.arrowflux.ArrowStream;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.framing.MessageOrder;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.Optional;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Tells a resuming client that the server's source has bad data, which more tries may never mend.
 * TCP and HTTP have no status after their first byte, so it travels in the stream's metadata. Only
 * the kind is sent, since an error's text may quote data that the client must not see.
 */
final class SourceFault {
  private static final String KEY = "arrowflux:fault";
  private static final String TEXT =
      "the server cannot read its source any further; its own log has the reason";

  private SourceFault() {}

  /** GONE has a status of its own, and an empty source may simply not be ready. */
  static boolean needsTelling(Throwable error) {
    return error instanceof ArrowException fault
        && fault.kind() != ArrowException.Kind.GONE
        && !MessageOrder.isOfEmptyInput(fault);
  }

  /** The stream, with an empty batch before such an error. */
  static ArrowStream toldIn(ArrowStream stream) {
    return stream.transform(
        all ->
            all.onErrorResume(
                SourceFault::needsTelling,
                fault ->
                    Mono.just(ResumeProtocol.notice(stream.schema(), markOf(fault)))
                        .concatWith(Mono.error(fault))));
  }

  /** The answer for a source that failed before it had a schema. */
  static ArrowStream inPlaceOfStream(Throwable fault) {
    return toldIn(ArrowStream.of(Schema.of().withMetadata(markOf(fault)), Flux.error(fault)));
  }

  /** The fault that a schema's or a batch's metadata tells of. */
  static Optional<ArrowException> in(Metadata metadata) {
    return metadata.get(KEY).map(name -> new ArrowException(kindNamed(name), TEXT));
  }

  /** Whether the error is one that {@link #in} gave. */
  static boolean wasTold(Throwable error) {
    return error instanceof ArrowException fault && fault.getMessage().endsWith(TEXT);
  }

  private static ArrowException.Kind kindNamed(String name) {
    return Stream.of(ArrowException.Kind.values())
        .filter(kind -> kind.name().equals(name))
        .findFirst()
        .orElse(ArrowException.Kind.MALFORMED);
  }

  private static Metadata markOf(Throwable fault) {
    return Metadata.of(KEY, ((ArrowException) fault).kind().name());
  }
}
