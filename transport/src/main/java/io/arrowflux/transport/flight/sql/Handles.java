package io.arrowflux.transport.flight.sql;

import io.arrowflux.transport.flight.FlightCall;
import io.arrowflux.transport.flight.FlightStatus;
import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;

/**
 * The state that a server keeps for its clients between calls. Each handle has a secret name, an
 * owner and an expiry.
 */
final class Handles {
  private static final int MOST_FOR_A_USER = 1_000;
  private static final int MOST = 10_000;
  private static final long MOST_BYTES = Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 16);

  /** A client that has lost its connection has this long to come back for what holds a resource. */
  private static final Duration AFTER_DISCONNECT = Duration.ofSeconds(5);

  private static final AttributeKey<Set<Handle<?>>> OF_A_CONNECTION =
      AttributeKey.valueOf(Handles.class, "used");

  private final Map<String, Handle<?>> open = new HashMap<>();
  private final Map<String, Integer> countByUser = new HashMap<>();
  private final SecureRandom secrets = seeded();
  private long bytes;

  /** One kept thing. It does not expire while a call uses it. */
  final class Handle<T> {
    final String name = new UUID(secrets.nextLong(), secrets.nextLong()).toString();
    final T value;
    private final String user;
    private final Duration life;
    private final @Nullable Consumer<T> release;
    private final Disposable.Swap timer = Disposables.swap();
    private @Nullable Channel connection;
    private long size;
    private int uses;

    private Handle(String user, T value, Duration life, @Nullable Consumer<T> release) {
      this.user = user;
      this.value = value;
      this.life = life;
      this.release = release;
    }

    /** Keeps it from expiring for as long as some work runs. */
    <R> Flux<R> during(Publisher<R> work) {
      return Flux.deferContextual(
          context -> {
            enter(
                context
                    .<Connection>getOrEmpty(Connection.class)
                    .map(call -> call.channel().parent())
                    .orElse(null));
            return Flux.from(work).doFinally(signal -> leave());
          });
    }

    Handle<T> touched() {
      startTimer();
      return this;
    }

    void resize(long newSize) {
      synchronized (Handles.this) {
        if (isOpen()) {
          require(bytes + newSize - size <= MOST_BYTES);
          bytes += newSize - size;
          size = newSize;
        }
      }
    }

    /**
     * Removes this handle, and leaves it to the caller to release the value. Returns false if it
     * was already removed.
     */
    boolean take() {
      synchronized (Handles.this) {
        if (open.remove(name) == null) {
          return false;
        }
        countByUser.computeIfPresent(user, (same, count) -> count == 1 ? null : count - 1);
        bytes -= size;
        timer.dispose();
        attach(null);
        return true;
      }
    }

    void close() {
      if (take() && release != null) {
        release.accept(value);
      }
    }

    private boolean isOpen() {
      return open.containsKey(name);
    }

    private void enter(@Nullable Channel socket) {
      synchronized (Handles.this) {
        uses++;
        timer.update(Disposables.single());
        if (release != null && isOpen()) {
          attach(socket);
        }
      }
    }

    private void leave() {
      synchronized (Handles.this) {
        uses--;
        startTimer();
      }
    }

    private void startTimer() {
      synchronized (Handles.this) {
        if (uses == 0 && isOpen()) {
          boolean alone = connection != null && !connection.isActive();
          timer.update(
              Mono.delay(alone && AFTER_DISCONNECT.compareTo(life) < 0 ? AFTER_DISCONNECT : life)
                  .subscribe(due -> close()));
        }
      }
    }

    private void attach(@Nullable Channel socket) {
      if (connection != null) {
        handlesOf(connection).remove(this);
      }
      connection = socket;
      if (socket != null) {
        handlesOf(socket).add(this);
      }
    }
  }

  /**
   * @param release gives back the resource that the value holds; null if it holds none
   */
  synchronized <T> Handle<T> add(
      FlightCall call, T value, Duration life, @Nullable Consumer<T> release) {
    String user = call.user().orElse("");
    require(
        open.size() < MOST
            && (call.user().isEmpty() || countByUser.getOrDefault(user, 0) < MOST_FOR_A_USER));
    var handle = new Handle<T>(user, value, life, release);
    open.put(handle.name, handle);
    countByUser.merge(user, 1, Integer::sum);
    handle.startTimer();
    return handle;
  }

  /** Finds a handle of the call's user. Another user's handle is treated as if it did not exist. */
  @SuppressWarnings("unchecked") // the class of its value is checked
  synchronized <T> Optional<Handle<T>> find(FlightCall call, String name, Class<T> type) {
    return Optional.ofNullable(open.get(name))
        .filter(
            handle -> handle.user.equals(call.user().orElse("")) && type.isInstance(handle.value))
        .map(handle -> (Handle<T>) handle);
  }

  <T> Handle<T> get(FlightCall call, String name, Class<T> type, String what) {
    return find(call, name, type)
        .orElseThrow(
            () ->
                FlightStatus.NOT_FOUND.because(
                    "there is no such " + what + "; it may have ended or expired"));
  }

  private static void require(boolean hasRoom) {
    if (!hasRoom) {
      throw FlightStatus.RESOURCE_EXHAUSTED.because(
          "too many statements, results and transactions are open");
    }
  }

  private static Set<Handle<?>> handlesOf(Channel socket) {
    Set<Handle<?>> fresh = ConcurrentHashMap.newKeySet();
    Set<Handle<?>> known = socket.attr(OF_A_CONNECTION).setIfAbsent(fresh);
    if (known == null) {
      socket.closeFuture().addListener(closed -> fresh.forEach(Handle::startTimer));
    }
    return known == null ? fresh : known;
  }

  /** The default generator reads a device each time, which an event loop must not. */
  private static SecureRandom seeded() {
    try {
      SecureRandom random = SecureRandom.getInstance("DRBG");
      random.nextLong();
      return random;
    } catch (NoSuchAlgorithmException absent) {
      return new SecureRandom();
    }
  }
}
