package io.arrowflux.flux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.decode.Event;
import io.arrowflux.schema.Schema;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;

/**
 * The subscription of one subscriber to a {@link DecodeSession}. The session's drain loop calls
 * every method except those of {@link Subscription}.
 */
final class Outlet<T> implements Subscription {
  /** What an outlet does with a schema, and with anything else. */
  enum Role {
    /** Takes the next schema, and skips what comes before it. */
    ONE_SCHEMA,
    /**
     * Emits the batches up to the next schema. Cancelling leaves the input open for the next
     * outlet.
     */
    UNTIL_SCHEMA,
    /** Emits every remaining event that maps to an item. Cancelling ends the session. */
    REST
  }

  private final DecodeSession<?> session;
  private final CoreSubscriber<? super T> subscriber;

  /** The item in an event, or null if it is of another kind. */
  private final Function<Event, @Nullable T> items;

  private final Role role;
  private final AtomicLong requested = new AtomicLong();
  private volatile boolean done;
  private long emitted;

  private Outlet(
      DecodeSession<?> session,
      CoreSubscriber<? super T> subscriber,
      Function<Event, @Nullable T> items,
      Role role) {
    this.session = session;
    this.subscriber = subscriber;
    this.items = items;
    this.role = role;
  }

  static Mono<Schema> ofNextSchema(DecodeSession<?> session) {
    return Outlet.<Schema>of(
            session,
            event -> event instanceof Event.Start start ? start.schema() : null,
            Role.ONE_SCHEMA)
        .singleOrEmpty();
  }

  static Flux<RecordBatch> ofBatches(DecodeSession<?> session, Role role) {
    return of(session, event -> event instanceof Event.Rows rows ? rows.batch() : null, role);
  }

  static Flux<Frame> ofFrames(DecodeSession<?> session) {
    return of(
        session, event -> event instanceof Event.Whole whole ? whole.message() : null, Role.REST);
  }

  static Flux<Object> ofEverything(DecodeSession<?> session) {
    return of(
        session,
        event -> {
          if (event instanceof Event.Rows rows) {
            return rows.batch();
          }
          return event instanceof Event.Start start
              ? start.schema()
              : ((Event.Aside) event).content();
        },
        Role.REST);
  }

  /** A Flux for one subscription. */
  private static <T> Flux<T> of(
      DecodeSession<?> session, Function<Event, @Nullable T> items, Role role) {
    return new Flux<>() {
      @Override
      public void subscribe(CoreSubscriber<? super T> subscriber) {
        var outlet = new Outlet<T>(session, subscriber, items, role);
        subscriber.onSubscribe(outlet);
        session.attach(outlet);
      }
    };
  }

  @Override
  public void request(long count) {
    if (Operators.validate(count)) {
      requested.accumulateAndGet(count, Operators::addCap);
      session.drain();
    }
  }

  @Override
  public void cancel() {
    done = true;
    if (role == Role.REST) {
      session.close();
    }
  }

  boolean isDone() {
    return done;
  }

  boolean hasDemand() {
    return requested.get() > emitted;
  }

  /** Returns whether the event is used up. If not, this outlet lacks demand or is done. */
  boolean offer(Event event) {
    T item = items.apply(event);
    if (item == null) {
      if (role == Role.UNTIL_SCHEMA) {
        terminate(null);
        return false;
      }
      return true;
    }
    if (!hasDemand()) {
      return false;
    }
    emitted++;
    subscriber.onNext(item);
    if (role == Role.ONE_SCHEMA) {
      terminate(null);
    }
    return true;
  }

  void terminate(@Nullable Throwable error) {
    if (done) {
      return;
    }
    done = true;
    if (error == null) {
      subscriber.onComplete();
    } else {
      subscriber.onError(error);
    }
  }

  /**
   * Fails this outlet if it is still active. Completing it would wrongly signal that the data has
   * ended.
   */
  void evict() {
    if (!done) {
      terminate(
          new IllegalStateException("the scope ended while its batches were still being read"));
    }
  }
}
