package io.arrowflux.transport.spring;

import io.arrowflux.transport.Peer;
import jakarta.servlet.http.HttpServletRequest;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Type;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.GenericHttpMessageConverter;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Signal;

/**
 * Our place among Spring MVC's message converters. A converter does not know the handler method, so
 * {@link MvcReader} and {@link MvcWriter} decide, and switch this on for the length of one call
 * into Spring's own chain. At all other times it converts nothing.
 */
final class MvcConverter implements GenericHttpMessageConverter<Object> {
  /** Reads one request's body. */
  interface Reading {
    @Nullable Object read(InputStream body) throws IOException;
  }

  /** Writes one response's body, as the application's handlers and advice have left it. */
  interface Writing {
    void write(Object body, HttpOutputMessage message) throws IOException;
  }

  private static final ThreadLocal<@Nullable Object> JOB = new ThreadLocal<>();

  /** Calls into Spring's chain, with a Reading or a Writing for it to find here. */
  static @Nullable Object during(Object job, Callable<@Nullable Object> chain) throws Exception {
    JOB.set(job);
    try {
      return chain.call();
    } finally {
      JOB.remove();
    }
  }

  static Peer peer(HttpServletRequest request) {
    return new Peer(
        "mvc",
        InetSocketAddress.createUnresolved(request.getRemoteAddr(), request.getRemotePort()));
  }

  /**
   * Only the request's own thread writes, since the container reuses the stream once it returns.
   */
  static void send(Flux<ByteBuffer> chunks, String contentType, HttpOutputMessage message)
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

  @Override
  public boolean canRead(Class<?> type, @Nullable MediaType as) {
    return JOB.get() instanceof Reading;
  }

  @Override
  public boolean canWrite(Class<?> type, @Nullable MediaType as) {
    return JOB.get() instanceof Writing;
  }

  @Override
  public List<MediaType> getSupportedMediaTypes() {
    return JOB.get() == null ? List.of() : List.of(MediaType.ALL);
  }

  @Override
  @SuppressWarnings("NullAway") // Spring takes null for no body, as from Jackson's converter
  public Object read(Class<?> type, HttpInputMessage message) throws IOException {
    return ((Reading) takeJob()).read(message.getBody());
  }

  @Override
  public void write(Object body, @Nullable MediaType as, HttpOutputMessage message)
      throws IOException {
    ((Writing) takeJob()).write(body, message);
  }

  @Override
  public boolean canRead(Type type, @Nullable Class<?> context, @Nullable MediaType as) {
    return canRead(Object.class, as);
  }

  @Override
  public boolean canWrite(@Nullable Type type, Class<?> raw, @Nullable MediaType as) {
    return canWrite(raw, as);
  }

  @Override
  public Object read(Type type, @Nullable Class<?> context, HttpInputMessage message)
      throws IOException {
    return read(Object.class, message);
  }

  @Override
  public void write(
      Object body, @Nullable Type type, @Nullable MediaType as, HttpOutputMessage message)
      throws IOException {
    write(body, as, message);
  }

  /** The body's source may run on this thread, and use these converters for something else. */
  private static Object takeJob() {
    Object job = Objects.requireNonNull(JOB.get());
    JOB.remove();
    return job;
  }
}
