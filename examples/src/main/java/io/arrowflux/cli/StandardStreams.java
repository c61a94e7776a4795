package io.arrowflux.cli;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.OptionalInt;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The argument {@code -}: stdin as a source, and stdout as a target. */
record StandardStreams(Shell shell) implements Location {
  private static final int CHUNKS_AHEAD = 16;

  @Override
  public <T> Flux<T> read(Reading reading, Function<ArrowStream, Publisher<T>> scope) {
    return ArrowFlux.decode(chunks(reading.chunkSize()), reading.options(), scope);
  }

  @Override
  public Flux<Frame> frames() {
    return ArrowFlux.frames(chunks(OptionalInt.empty()));
  }

  @Override
  public Mono<Void> write(ArrowStream stream, EncodeOptions options) {
    return write(ArrowFlux.encode(stream, options));
  }

  @Override
  public Flux<ByteBuffer> chunks(OptionalInt size) {
    return InputChunks.of(shell::in, size);
  }

  @Override
  public Mono<Void> write(Flux<ByteBuffer> chunks) {
    return chunks
        .publishOn(Schedulers.boundedElastic(), CHUNKS_AHEAD)
        .doOnNext(this::writeOut)
        .then();
  }

  @Override
  public boolean isReadOnce() {
    return true;
  }

  @Override
  public String toString() {
    return "-";
  }

  private void writeOut(ByteBuffer chunk) {
    byte[] bytes = new byte[chunk.remaining()];
    chunk.get(bytes);
    try {
      shell.out().write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
