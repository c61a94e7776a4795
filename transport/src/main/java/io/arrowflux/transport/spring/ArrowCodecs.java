package io.arrowflux.transport.spring;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.guard.Guards;
import org.springframework.http.codec.CodecConfigurer;
import org.springframework.http.codec.ServerCodecConfigurer;

/**
 * Teaches Spring WebFlux, server or client, to read and write Arrow bodies.
 *
 * <pre>{@code
 * WebClient client = WebClient.builder().codecs(ArrowCodecs::register).build();
 * }</pre>
 *
 * <p>A body is a Flux of {@link RecordBatch} or of Java records. One that is written may also be an
 * {@link ArrowStream}, which keeps its schema when it has no batches. Records are Arrow only where
 * an Arrow media type is named, so JSON stays their default.
 */
@SuppressWarnings("exports") // only a module that reads Spring can call this
public final class ArrowCodecs {
  private ArrowCodecs() {}

  /** Registers with the default options. */
  public static void register(CodecConfigurer codecs) {
    register(codecs, TransportOptions.defaults());
  }

  /** Registers with these options. Connections remain the business of Spring's server. */
  public static void register(CodecConfigurer codecs, TransportOptions options) {
    Guards guards =
        codecs instanceof ServerCodecConfigurer
            ? Guards.ofServer(options)
            : Guards.ofClient(options);
    codecs.customCodecs().register(new ArrowReader(guards));
    codecs.customCodecs().register(new ArrowWriter(guards, codecs));
  }
}
