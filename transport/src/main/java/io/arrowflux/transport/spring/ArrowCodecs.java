package io.arrowflux.transport.spring;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.guard.SharedLimits;
import org.jspecify.annotations.Nullable;
import org.springframework.http.codec.CodecConfigurer;
import org.springframework.http.codec.ServerCodecConfigurer;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;

/**
 * Teaches Spring WebFlux, server or client, to read and write Arrow bodies.
 *
 * <pre>{@code
 * WebClient client = WebClient.builder().codecs(ArrowCodecs::register).build();
 * }</pre>
 *
 * <p>A body is a Flux or a List of {@link RecordBatch}, or of records or beans. One that is written
 * may also be an {@link ArrowStream} or an {@link ArrowSource}. Records and beans are Arrow only
 * where an Arrow media type is named, and only with the properties that the application's Jackson
 * mapper shows or accepts. Where columns cannot follow that mapper, they stay JSON.
 */
@SuppressWarnings("exports") // only a module that reads Spring can call this
public final class ArrowCodecs {
  private ArrowCodecs() {}

  /** Registers with the default options. */
  public static void register(CodecConfigurer codecs) {
    register(codecs, TransportOptions.defaults());
  }

  /**
   * Registers with these options, in place of any earlier registration. Connections remain the
   * business of Spring's server.
   */
  public static void register(CodecConfigurer codecs, TransportOptions options) {
    SharedLimits limits =
        codecs instanceof ServerCodecConfigurer
            ? SharedLimits.ofServer(options)
            : SharedLimits.ofClient(options);
    var reader = new ArrowReader(limits, codecs);
    codecs.customCodecs().registerWithDefaultConfig(reader, reader::configure);
    codecs.customCodecs().register(new ArrowWriter(limits, codecs));
  }

  static Peer peer(@Nullable ServerHttpRequest request) {
    return new Peer("webflux", request == null ? null : request.getRemoteAddress());
  }

  static Object nativeOf(ServerHttpRequest request) {
    try {
      return ServerHttpRequestDecorator.getNativeRequest(request);
    } catch (IllegalStateException | IllegalArgumentException e) {
      return request; // a mock has none, and there is no way to ask first
    }
  }
}
