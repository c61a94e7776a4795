package io.arrowflux.cli;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.Resumable;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.parquet.Parquet;
import io.arrowflux.recording.Recording;
import java.nio.file.Path;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A recorded folder, as a source. */
record RecordingLocation(Path folder, boolean follows) implements Location {
  @Override
  public <T> Flux<T> read(Reading reading, Function<ArrowStream, Publisher<T>> scope) {
    return resumable(reading).read(Position.START, (first, in) -> scope.apply(in));
  }

  @Override
  public Resumable resumable(Reading reading) {
    Recording recording =
        Recording.in(folder).withFormat(Parquet.defaults()).withDecoding(reading.options());
    return follows ? recording.following() : recording;
  }

  /** Those of the one stream that its files make. */
  @Override
  public Flux<Frame> frames() {
    return read(Reading.DEFAULT, ArrowFlux::encodeFrames);
  }

  @Override
  public Mono<Void> write(ArrowStream stream, EncodeOptions options) {
    return Recording.in(folder).withEncoding(options).append(stream).then();
  }

  @Override
  public String toString() {
    return folder.toString();
  }
}
