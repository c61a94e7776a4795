package io.arrowflux.transport.micrometer;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.StreamListener;
import io.arrowflux.transport.TransportException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/**
 * Counts what passes through servers and clients.
 *
 * <pre>{@code
 * TransportOptions.defaults().withListener(ArrowMetrics.of(registry, "trades"))
 * }</pre>
 *
 * <p>The meters are {@code arrowflux.batches}, {@code .rows}, {@code .bytes} and {@code
 * .streams.open}, tagged by {@code name}, {@code protocol} and {@code direction}; and {@code
 * arrowflux.errors}, tagged by {@code name}, {@code protocol} and {@code kind}. Servers add {@code
 * arrowflux.memory.used}, {@code .waits} and {@code .evictions}.
 */
public final class ArrowMetrics implements StreamListener {
  private final MeterRegistry registry;
  private final String name;
  private final Map<String, Meters> inbound = new ConcurrentHashMap<>();
  private final Map<String, Meters> outbound = new ConcurrentHashMap<>();

  private final LongAdder memory = new LongAdder();

  private record Meters(Counter batches, Counter rows, Counter bytes, AtomicLong open) {}

  private ArrowMetrics(MeterRegistry registry, String name) {
    this.registry = Objects.requireNonNull(registry, "registry");
    this.name = Objects.requireNonNull(name, "name");
    Gauge.builder("arrowflux.memory.used", memory::sum)
        .baseUnit("bytes")
        .tag("name", name)
        .register(registry);
  }

  /** A listener for any number of servers and clients. Make one for each name in a registry. */
  @SuppressWarnings("exports") // only a module that reads Micrometer can call this
  public static ArrowMetrics of(MeterRegistry registry, String name) {
    return new ArrowMetrics(registry, name);
  }

  @Override
  public void onOpen(Peer peer, Direction direction) {
    meters(peer, direction).open().incrementAndGet();
  }

  @Override
  public void onBatch(Peer peer, Direction direction, RecordBatch batch) {
    Meters meters = meters(peer, direction);
    meters.batches().increment();
    meters.rows().increment(batch.rowCount());
  }

  @Override
  public void onBytes(Peer peer, Direction direction, int count) {
    meters(peer, direction).bytes().increment(count);
  }

  @Override
  public void onClose(Peer peer, Direction direction) {
    meters(peer, direction).open().decrementAndGet();
  }

  @Override
  public void onError(Peer peer, Throwable error) {
    registry.counter("arrowflux.errors", tags(peer.protocol(), "kind", kindOf(error))).increment();
  }

  @Override
  public void onMemory(Peer peer, long change) {
    memory.add(change);
  }

  @Override
  public void onWait(Peer peer) {
    registry.counter("arrowflux.waits", "name", name, "protocol", peer.protocol()).increment();
  }

  @Override
  public void onEviction(Peer peer) {
    registry.counter("arrowflux.evictions", "name", name, "protocol", peer.protocol()).increment();
  }

  private Meters meters(Peer peer, Direction direction) {
    Map<String, Meters> byProtocol = direction == Direction.IN ? inbound : outbound;
    Meters meters = byProtocol.get(peer.protocol());
    return meters != null
        ? meters
        : byProtocol.computeIfAbsent(
            peer.protocol(), protocol -> register(tags(protocol, "direction", direction.name())));
  }

  private Meters register(Iterable<Tag> tags) {
    var open = new AtomicLong();
    Gauge.builder("arrowflux.streams.open", open::get).tags(tags).register(registry);
    return new Meters(
        registry.counter("arrowflux.batches", tags),
        registry.counter("arrowflux.rows", tags),
        registry.counter("arrowflux.bytes", tags),
        open);
  }

  /**
   * Returns an Iterable, because only newer versions of Micrometer have overloads that take Tags.
   */
  private Iterable<Tag> tags(String protocol, String key, String value) {
    return Tags.of("name", name, "protocol", protocol, key, value.toLowerCase(Locale.ROOT));
  }

  private static String kindOf(Throwable error) {
    if (error instanceof ArrowException fault) {
      return fault.kind().name();
    }
    return error instanceof TransportException failure ? failure.kind().name() : "other";
  }
}
