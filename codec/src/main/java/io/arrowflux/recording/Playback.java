package io.arrowflux.recording;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.FileFormat;
import io.arrowflux.Position;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Reads a recording's files as one stream. Each file's name follows from the rows before it. */
record Playback(Folder folder, DecodeOptions options, boolean follows) {
  /**
   * @param file the first row of the file that has {@code first}
   * @param end where the reader stops
   */
  private record Plan(Position first, Position file, long end, ByteBuffer schemaStream) {}

  <T> Flux<T> read(Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope) {
    return Mono.fromCallable(() -> follows && !folder.hasRecording() ? null : plan(from))
        .subscribeOn(Schedulers.boundedElastic())
        .repeatWhenEmpty(tries -> tries.concatMap(any -> FileTail.pause()))
        .flatMapMany(
            plan ->
                ArrowFlux.decode(
                    Mono.just(plan.schemaStream),
                    options,
                    empty ->
                        scope.apply(
                            plan.first,
                            ArrowStream.of(empty.schema(), batches(plan, empty.schema())))));
  }

  private Plan plan(Position from) throws IOException {
    State state = folder.state();
    var files = new TreeSet<>(folder.finishedRows());
    files.add(state.openRow());
    Position first = from.within(state.end().stream(), files.first(), state.end().row());
    long file = Objects.requireNonNull(files.floor(first.row()));
    return new Plan(
        first,
        new Position(first.stream(), file),
        follows ? Long.MAX_VALUE : state.end().row(),
        ByteBuffer.wrap(folder.schemaStream()));
  }

  private Flux<RecordBatch> batches(Plan plan, Schema schema) {
    return plan.first.row() == plan.end
        ? Flux.empty()
        : Flux.defer(
            () -> {
              var row = new AtomicLong(plan.file.row());
              return Flux.defer(() -> file(new Position(plan.file.stream(), row.get()), schema))
                  .repeat()
                  .handle(
                      (batch, sink) -> {
                        long before = row.getAndAdd(batch.rowCount());
                        long start = Math.max(before, plan.first.row());
                        long stop = Math.min(row.get(), plan.end);
                        if (start < stop) {
                          sink.next(batch.slice((int) (start - before), (int) (stop - start)));
                        }
                        if (stop == plan.end) {
                          sink.complete();
                        }
                      });
            });
  }

  /** A file can be opened once it has a stored row. Before that, mending may replace it. */
  private Flux<RecordBatch> file(Position first, Schema schema) {
    return Mono.fromCallable(
            () -> {
              Position end = folder.state().end();
              return first.within(end.stream(), 0, end.row()).row() < end.row() ? first : null;
            })
        .subscribeOn(Schedulers.boundedElastic())
        .repeatWhenEmpty(tries -> tries.concatMap(any -> FileTail.pause()))
        .flatMapMany(stored -> ArrowFlux.decode(FileTail.chunks(folder, first), options))
        .onErrorResume(NoSuchFileException.class, noStream -> converted(first, schema))
        .switchIfEmpty(
            Mono.error(
                () ->
                    ArrowException.Kind.MALFORMED.because(
                        "the recording's file at %s has no rows", first)));
  }

  /**
   * Reads a file that was converted to the other format. The Arrow stream is deleted only after the
   * converted file exists.
   */
  private Flux<RecordBatch> converted(Position first, Schema schema) {
    Path file = folder.convertedFile(first.row());
    FileFormat format = folder.format();
    Flux<RecordBatch> rows =
        file == null || format == null
            ? Flux.error(new NoSuchFileException(""))
            : format.read(file, in -> in.conformTo(schema).batches());
    return rows.onErrorResume(
        NoSuchFileException.class,
        none ->
            Mono.fromCallable(() -> folder.finishedRows().contains(first.row()))
                .subscribeOn(Schedulers.boundedElastic())
                .flatMap(
                    inOtherFormat ->
                        Mono.error(
                            inOtherFormat
                                ? ArrowException.Kind.UNSUPPORTED.because(
                                    "the recording's file at %s is in another format; name that with withFormat",
                                    first)
                                : ArrowException.Kind.GONE.because(
                                    "the recording's file at %s was deleted", first))));
  }
}
