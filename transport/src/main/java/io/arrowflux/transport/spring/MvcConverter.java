package io.arrowflux.transport.spring;

import io.arrowflux.transport.Peer;
import io.arrowflux.transport.channel.Channels;
import jakarta.servlet.http.HttpServletRequest;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;
import reactor.core.publisher.Sinks;

/**
 * The message converter for one body that is known to be Arrow. Only the request's own thread
 * touches the servlet's streams, since the container reuses them once that thread has returned.
 */
record MvcConverter(
    Function<Flux<ByteBuffer>, Mono<Object>> decoder, String contentType, Flux<ByteBuffer> chunks)
    implements HttpMessageConverter<Object> {
  private static final int CHUNK_BYTES = 64 << 10;

  static List<HttpMessageConverter<?>> reading(Function<Flux<ByteBuffer>, Mono<Object>> decoder) {
    return List.of(new MvcConverter(decoder, "", Flux.empty()));
  }

  static List<HttpMessageConverter<?>> writing(String contentType, Flux<ByteBuffer> chunks) {
    return List.of(new MvcConverter(input -> Mono.empty(), contentType, chunks));
  }

  static Peer peer(HttpServletRequest request) {
    return new Peer(
        "mvc",
        InetSocketAddress.createUnresolved(request.getRemoteAddr(), request.getRemotePort()));
  }

  @Override
  public boolean canRead(Class<?> type, @Nullable MediaType as) {
    return true;
  }

  @Override
  public boolean canWrite(Class<?> type, @Nullable MediaType as) {
    return true;
  }

  @Override
  public List<MediaType> getSupportedMediaTypes() {
    return List.of(MediaType.ALL);
  }

  @Override
  @SuppressWarnings("NullAway") // Spring takes null for no body, as from Jackson's converter
  public Object read(Class<?> type, HttpInputMessage message) throws IOException {
    InputStream in = message.getBody();
    var demand = new Semaphore(0);
    Sinks.Many<ByteBuffer> input = Sinks.many().unicast().onBackpressureBuffer();
    CompletableFuture<?> result =
        decoder
            .apply(input.asFlux().doOnRequest(count -> demand.release()).concatMap(Mono::just, 0))
            .toFuture();
    var unused = result.whenComplete((value, error) -> demand.release());
    try {
      do {
        demand.acquireUninterruptibly();
      } while (!result.isDone() && feed(in, input));
      return result.join();
    } catch (CompletionException e) {
      throw Exceptions.propagate(e.getCause());
    } finally {
      result.cancel(false);
    }
  }

  /** Passes on one chunk, or else the end. */
  private static boolean feed(InputStream in, Sinks.Many<ByteBuffer> input) {
    byte[] bytes = new byte[CHUNK_BYTES];
    try {
      int count = in.read(bytes);
      if (count >= 0) {
        return input.tryEmitNext(ByteBuffer.wrap(bytes, 0, count)).isSuccess();
      }
      input.emitComplete(Sinks.EmitFailureHandler.FAIL_FAST);
    } catch (IOException e) {
      input.emitError(Channels.lost(e), Sinks.EmitFailureHandler.FAIL_FAST);
    }
    return false;
  }

  @Override
  public void write(Object body, @Nullable MediaType as, HttpOutputMessage message)
      throws IOException {
    // As signals, because a blocking iterator lets an error overtake the chunk before it.
    try (Stream<Signal<ByteBuffer>> signals = chunks.materialize().toStream(1)) {
      OutputStream out = null;
      for (Iterator<Signal<ByteBuffer>> all = signals.iterator(); all.hasNext(); ) {
        Signal<ByteBuffer> signal = all.next();
        if (signal.getThrowable() != null) {
          throw Exceptions.propagate(signal.getThrowable());
        }
        if (out == null) { // only now, so that an early error is still a status
          message.getHeaders().set(HttpHeaders.CONTENT_TYPE, contentType);
          out = message.getBody();
        }
        ByteBuffer chunk = signal.get();
        if (chunk != null) {
          byte[] bytes = new byte[chunk.remaining()];
          chunk.get(bytes);
          out.write(bytes);
          // Spring 7 ignores a flush of the body itself.
          (message instanceof Flushable response ? response : out).flush();
        }
      }
    }
  }
}
