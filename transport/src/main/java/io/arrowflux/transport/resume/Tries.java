package io.arrowflux.transport.resume;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.framing.MessageOrder;
import io.arrowflux.transport.ResumeOptions;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.guard.Verdict;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.channel.AbortedException;
import reactor.util.retry.Retry;

/** Decides whether one stream's next call is made, and when. */
final class Tries {
  /** A feed that is quiet for long must not use up its tries. */
  private static final long LONG_CALL_NANOS = Duration.ofMinutes(1).toNanos();

  /**
   * The HTTP statuses and WebSocket close codes that are retried. They include a handler's failure,
   * because on TCP that looks like a lost connection, and all transports should retry alike.
   */
  private static final Set<Integer> PASSING =
      Set.of(408, 429, 500, 502, 503, 504, 1001, 1006, 1008, 1011, 1012, 1013, 1014);

  private final ResumeOptions options;
  private final ToIntFunction<TransportException> statusOf;
  private volatile boolean movedRows;
  private volatile @Nullable Long answeredAt;
  private int inVain;

  /** {@code statusOf} gives a failure's HTTP status or WebSocket close code. */
  Tries(ResumeOptions options, ToIntFunction<TransportException> statusOf) {
    this.statusOf = statusOf;
    this.options = options;
  }

  void onAnswer() {
    answeredAt = System.nanoTime();
  }

  void onRows() {
    if (!movedRows) {
      movedRows = true;
    }
  }

  /**
   * Repeats the call after each failure that may be temporary. If {@code finalError} returns an
   * error for the failure, the stream ends with that error instead.
   */
  <T> Flux<T> repeat(Supplier<Flux<T>> call, Function<Throwable, @Nullable Throwable> finalError) {
    return Flux.defer(call)
        .contextWrite(
            context ->
                context.delete(
                    GuardedCall.class)) // it would be that of a server's call around this one
        .retryWhen(
            Retry.from(
                failures ->
                    failures.concatMap(
                        each -> {
                          Throwable ending = finalError.apply(each.failure());
                          return ending == null ? pauseAfter(each.failure()) : Mono.error(ending);
                        })));
  }

  boolean mayPass(Throwable error) {
    if (error instanceof ArrowException fault) {
      return fault.kind() == ArrowException.Kind.TRUNCATED
          || MessageOrder.isOfEmptyInput(fault)
          || SourceFault.wasTold(fault);
    }
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException) {
        return false;
      }
    }
    if (error instanceof TransportException failure) {
      return failure.kind() != TransportException.Kind.PEER_FAILED
          || PASSING.contains(statusOf.applyAsInt(failure))
          || String.valueOf(failure.getMessage()).endsWith(ResumeProtocol.NO_GREETING);
    }
    return error instanceof IOException
        || error instanceof TimeoutException
        || error instanceof AbortedException;
  }

  private Mono<Long> pauseAfter(Throwable failure) {
    Long since = answeredAt;
    inVain =
        movedRows || (since != null && System.nanoTime() - since > LONG_CALL_NANOS)
            ? 0
            : inVain + 1;
    movedRows = false;
    answeredAt = null;
    if (failure instanceof TransportException refusal
        && (statusOf.applyAsInt(refusal) == Verdict.GONE
            || statusOf.applyAsInt(refusal) == Verdict.GONE_CLOSE_CODE)) {
      return Mono.error(
          new ArrowException(
              ArrowException.Kind.GONE,
              String.valueOf(failure.getMessage()).replaceFirst("gone: ", ""),
              failure));
    } else if (!mayPass(failure) || inVain >= options.maxTries()) {
      return Mono.error(failure);
    }
    options.retryListener().accept(failure);
    double nanos =
        Math.min(
            (double) NANOSECONDS.convert(options.longestWait()),
            NANOSECONDS.convert(options.firstWait()) * Math.pow(2, inVain));
    return Mono.delay(
        Duration.ofNanos((long) (nanos * ThreadLocalRandom.current().nextDouble(0.5, 1))));
  }
}
