package io.arrowflux.flux;

import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.Scannable;

/**
 * Refuses chunks whose memory may have been recycled on the way to the decoder.
 *
 * <p>Netty and Spring lend a buffer for the length of one {@code onNext}. If an operator queues the
 * buffer for longer, the decoded values depend on timing, and the buffer itself does not reveal
 * that. So this class inspects the call stack, which shows every operator between the source and
 * the decoder, whether or not this chunk was queued.
 */
final class BorrowedChunks {
  /** The minimum size of an array in Netty's pool. */
  private static final int POOLED_ARRAY_BYTES = 128 << 10;

  private static final int MOST_OPERATORS = 256;
  private static final String REACTOR = "reactor.core.publisher.";

  /**
   * Reactor's classes that can emit an item later than they got it, by the start of their names.
   */
  private static final Map<String, String> HOLDERS =
      Map.ofEntries(
          Map.entry("FluxFlatMap", "flatMap or merge"),
          Map.entry("FluxMergeSequential", "flatMapSequential"),
          Map.entry("FluxMergeComparing", "mergeComparing"),
          Map.entry("FluxFlattenIterable", "flatMapIterable"),
          Map.entry("FluxPublishOn", "publishOn or limitRate"),
          Map.entry("MonoPublishOn", "publishOn"),
          Map.entry("FluxOnBackpressureBuffer", "onBackpressureBuffer"),
          Map.entry("FluxOnBackpressureLatest", "onBackpressureLatest"),
          Map.entry("FluxPublish$", "publish or share"),
          Map.entry("FluxPublishMulticast", "publish"),
          Map.entry("FluxReplay", "cache or replay"),
          Map.entry("MonoCache", "cache"),
          Map.entry("FluxCreate", "Flux.create"),
          Map.entry("SinkManyUnicast$", "a Sinks.Many"),
          Map.entry("SinkManyEmitterProcessor$", "a Sinks.Many"),
          Map.entry("FluxSwitchMap", "switchMap"),
          Map.entry("FluxSwitchOnFirst", "switchOnFirst"),
          Map.entry("FluxZip", "zip"),
          Map.entry("FluxGroupBy", "groupBy"),
          Map.entry("FluxWindow", "window"),
          Map.entry("FluxTakeLast", "takeLast"),
          Map.entry("FluxSkipLast", "skipLast"),
          Map.entry("FluxBuffer", "buffer"),
          Map.entry("FluxDelaySequence", "delaySequence"),
          Map.entry("MonoDelayElement", "delayElements"),
          Map.entry("MonoDelayUntil", "delayElements or delayUntil"),
          Map.entry("Parallel", "parallel"),
          Map.entry("FluxConcatMap$WeakScalarSubscription", "concatMap"));

  /**
   * Sources that hold their items from the start, which within a concatMap may be borrowed ones.
   */
  private static final Pattern HELD_FROM_THE_START =
      Pattern.compile(
          "(FluxArray|FluxIterable|FluxRange|FluxSubscribeOnValue|Operators\\$Scalar).*");

  private BorrowedChunks() {}

  /** Whether a chunk looks like a part of a pool. Mapped files and whole arrays do not. */
  @SuppressWarnings("ByteBufferBackingArray") // only its length is of interest
  static boolean mayBeBorrowed(ByteBuffer chunk) {
    if (chunk.isDirect()) {
      return !isMapped(chunk);
    }
    return chunk.hasArray()
        && chunk.array().length >= Math.max(POOLED_ARRAY_BYTES, chunk.capacity() + 1L);
  }

  /**
   * Called within {@code onNext}, for a chunk that {@link #mayBeBorrowed}.
   *
   * @param promised whether the user has said that the chunks never change
   * @return whether it is known to be Reactor Netty's, and so must be copied whatever was promised
   * @throws IllegalStateException if it has come through a queue
   */
  static boolean check(ByteBuffer chunk, Subscription upstream, boolean promised) {
    boolean fromNetty = comesFromNetty(upstream);
    if (!fromNetty && (promised || !chunk.isDirect())) {
      return false;
    }
    String holder = StackWalker.getInstance().walk(frames -> holderIn(frames.iterator()));
    if (holder != null) {
      throw new IllegalStateException(
          "the chunks pass through "
              + holder
              + " before they are decoded, and Netty and Spring recycle a buffer that waits there."
              + " Decode first, as in flatMap(request -> ArrowFlux.decode(bytes)); or copy the chunks at"
              + " their source, with NettyChunks.copyOf or DataBufferChunks.copyOf."
              + (fromNetty
                  ? ""
                  : " If these buffers never change, say so with withZeroCopy(true)"));
    }
    return fromNetty;
  }

  /** Goes from the decoder toward the source, and stops at the frame that made the chunk. */
  private static @Nullable String holderIn(Iterator<StackWalker.StackFrame> frames) {
    String callee = "";
    boolean calleeIsReactors = false;
    String flattening = null;
    while (frames.hasNext()) {
      StackWalker.StackFrame frame = frames.next();
      String method = frame.getMethodName();
      boolean reactors = frame.getClassName().startsWith(REACTOR);
      if (reactors) {
        // Other code between two operators either passes an item on, or is where it came from.
        if (!calleeIsReactors && !callee.equals("onNext")) {
          return null;
        }
        String name = frame.getClassName().substring(REACTOR.length());
        String holder = holderNamed(name);
        if (holder != null) {
          return holder;
        } else if (flattening != null && HELD_FROM_THE_START.matcher(name).matches()) {
          return flattening;
        } else if (name.startsWith("FluxConcatMap") || name.startsWith("MonoFlatMapMany")) {
          flattening = name.startsWith("Flux") ? "concatMap" : "flatMapMany";
        }
      }
      if (method.matches("request|subscribe.*|onSubscribe|onComplete")) {
        return null;
      }
      callee = method;
      calleeIsReactors = reactors;
    }
    return null;
  }

  private static @Nullable String holderNamed(String className) {
    String name = className + "$";
    return HOLDERS.entrySet().stream()
        .filter(holder -> name.startsWith(holder.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  /** Looks upstream for the operator that {@code ByteBufFlux.asByteBuffer()} makes. */
  private static boolean comesFromNetty(Subscription upstream) {
    Deque<Scannable> left = new ArrayDeque<>(List.of(Scannable.from(upstream)));
    for (int seen = 0; !left.isEmpty() && seen < MOST_OPERATORS; seen++) {
      Scannable operator = left.remove();
      if (operator.getClass().getName().startsWith(REACTOR + "FluxHandle")
          && handlerOf(operator).startsWith("reactor.netty.ByteBuf")) {
        return true;
      }
      if (operator.scanUnsafe(Scannable.Attr.PARENT) instanceof Scannable parent) {
        left.add(parent);
      }
      operator.inners().limit(2).forEach(left::add);
    }
    return false;
  }

  /**
   * Reactor does not show an operator's function. If this fails, direct chunks are still checked.
   */
  private static String handlerOf(Scannable handle) {
    try {
      java.lang.reflect.Field handler = handle.getClass().getDeclaredField("handler");
      return handler.trySetAccessible() ? handler.get(handle).getClass().getName() : "";
    } catch (ReflectiveOperationException otherVersion) {
      return "";
    }
  }

  /**
   * Every direct buffer is a MappedByteBuffer, but force() checks its range only if the buffer maps
   * a file. So an invalid range tells the two apart.
   */
  private static boolean isMapped(ByteBuffer direct) {
    try {
      ((MappedByteBuffer) direct).force(-1, 0);
      return false;
    } catch (IndexOutOfBoundsException hasAFile) {
      return true;
    }
  }
}
