package io.arrowflux.transport.spring;

import io.arrowflux.transport.channel.Channels;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * A servlet request's body as chunks, read on {@code Schedulers.boundedElastic()}. The container
 * gives the stream to the next request, so the end of this one waits for a read and forbids any
 * further.
 */
final class ServletBody {
  private static final int CHUNK_BYTES = 64 << 10;

  private final Sinks.Empty<Void> end = Sinks.unsafe().empty();
  private boolean ended;

  ServletBody(HttpServletRequest request) {
    RequestContextHolder.currentRequestAttributes()
        .registerDestructionCallback(
            ServletBody.class.getName() + System.identityHashCode(this),
            () -> {
              if (request.isAsyncStarted()) {
                request.getAsyncContext().addListener(new AtCompletion());
              } else {
                close();
              }
            },
            RequestAttributes.SCOPE_REQUEST);
  }

  /** Completes when the request does. */
  Mono<Void> end() {
    return end.asMono();
  }

  Flux<ByteBuffer> chunks(InputStream body) {
    // Cancelling must not interrupt the container's own code.
    Scheduler uninterrupted = Schedulers.fromExecutor(Schedulers.boundedElastic()::schedule, true);
    return Flux.<ByteBuffer>generate(
            sink -> {
              try {
                ByteBuffer chunk = read(body);
                if (chunk == null) {
                  sink.complete();
                } else {
                  sink.next(chunk);
                }
              } catch (IOException e) {
                sink.error(Channels.lost(e));
              }
            })
        .subscribeOn(uninterrupted);
  }

  private synchronized @Nullable ByteBuffer read(InputStream body) throws IOException {
    if (ended) {
      throw new IOException("the request ended before its body was read");
    }
    byte[] bytes = new byte[CHUNK_BYTES];
    int count = body.read(bytes);
    return count < 0 ? null : ByteBuffer.wrap(bytes, 0, count);
  }

  private void close() {
    synchronized (this) {
      ended = true;
    }
    var unused = end.tryEmitEmpty();
  }

  private final class AtCompletion implements AsyncListener {
    @Override
    public void onComplete(AsyncEvent event) {
      close();
    }

    @Override
    public void onStartAsync(AsyncEvent event) {
      event.getAsyncContext().addListener(this);
    }

    @Override
    public void onTimeout(AsyncEvent event) {}

    @Override
    public void onError(AsyncEvent event) {}
  }
}
