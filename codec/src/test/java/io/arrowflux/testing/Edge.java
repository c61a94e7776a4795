package io.arrowflux.testing;

import io.arrowflux.ArrowDecoder;
import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowInput;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Signal;
import reactor.core.publisher.SynchronousSink;

/** The ways into the decoder. The gold, truncation and hostile suites run over all of them. */
public enum Edge {
  BYTES,
  FRAMES,
  PUSH,
  BLOCKING;

  /** The schema's own stream, whose batches end as the input does. Chunks must come at once. */
  public <T> Flux<T> decode(
      Flux<ByteBuffer> chunks, DecodeOptions options, Function<ArrowStream, Publisher<T>> scope) {
    return switch (this) {
      case BYTES -> ArrowFlux.decode(chunks, options, scope);
      case FRAMES -> ArrowFlux.decodeFrames(ArrowFlux.frames(chunks, options), options, scope);
      case PUSH -> Flux.defer(() -> scope.apply(pushed(chunks, options)));
      case BLOCKING ->
          Flux.using(
              () -> ArrowInput.open(asInputStream(chunks), options),
              in ->
                  scope.apply(ArrowStream.of(in.schema(), Flux.generate(sink -> next(in, sink)))));
    };
  }

  private static void next(ArrowInput in, SynchronousSink<RecordBatch> sink) {
    if (in.hasNext()) {
      sink.next(in.next());
    } else {
      sink.complete();
    }
  }

  private static ArrowStream pushed(Flux<ByteBuffer> chunks, DecodeOptions options) {
    ArrowDecoder decoder = ArrowDecoder.create(options);
    Iterator<byte[]> each = pulled(chunks);
    Queue<Signal<RecordBatch>> signals = new ArrayDeque<>();
    Consumer<RecordBatch> keep = batch -> signals.add(Signal.next(batch));
    Runnable push =
        () -> {
          try {
            if (!each.hasNext() || !decoder.decode(ByteBuffer.wrap(each.next()), keep)) {
              decoder.finish(keep);
              signals.add(Signal.complete());
            }
          } catch (ArrowException e) {
            if (decoder.schema().isEmpty()) {
              throw e;
            }
            signals.add(Signal.error(e));
          }
        };
    while (decoder.schema().isEmpty()) {
      push.run();
    }
    return ArrowStream.of(
        decoder.schema().orElseThrow(),
        Flux.<Signal<RecordBatch>>generate(
                sink -> {
                  while (signals.isEmpty()) {
                    push.run();
                  }
                  sink.next(signals.remove());
                })
            .dematerialize());
  }

  private static Iterator<byte[]> pulled(Flux<ByteBuffer> chunks) {
    return chunks.map(Chunker::bytesOf).hide().toIterable(1).iterator();
  }

  @SuppressWarnings("JdkObsolete") // what SequenceInputStream takes
  private static InputStream asInputStream(Flux<ByteBuffer> chunks) {
    Iterator<byte[]> each = pulled(chunks);
    return new SequenceInputStream(
        new Enumeration<>() {
          @Override
          public boolean hasMoreElements() {
            return each.hasNext();
          }

          @Override
          public InputStream nextElement() {
            return new ByteArrayInputStream(each.next());
          }
        }) {
      /** Its own would read an endless input to the end. */
      @Override
      public void close() {}
    };
  }
}
