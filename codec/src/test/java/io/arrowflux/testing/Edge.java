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
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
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
    List<RecordBatch> batches = new ArrayList<>();
    Flux<RecordBatch> ending = Flux.empty();
    try {
      chunks.takeWhile(chunk -> decoder.decode(chunk, batches::add)).blockLast();
      decoder.finish(batches::add);
    } catch (ArrowException e) {
      if (decoder.schema().isEmpty()) {
        throw e;
      }
      ending = Flux.error(e);
    }
    return ArrowStream.of(
        decoder.schema().orElseThrow(), Flux.fromIterable(batches).concatWith(ending));
  }

  private static InputStream asInputStream(Flux<ByteBuffer> chunks) {
    Iterator<byte[]> each = chunks.map(Chunker::bytesOf).hide().toIterable(1).iterator();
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
        });
  }
}
