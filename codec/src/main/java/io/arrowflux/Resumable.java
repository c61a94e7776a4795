package io.arrowflux;

import io.arrowflux.error.ArrowException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/**
 * A stream that can be read from a {@link Position}: a path, a recording, a broadcast, a server
 * that is reached by a resuming client, or a function of your own.
 *
 * <p>If the rows at a position have changed or are no longer kept, reading fails with an {@link
 * ArrowException} of the kind GONE.
 */
public interface Resumable {
  /**
   * Reads from a position, within a scope. The scope gets the position of the first row, which is
   * {@code from} unless that is {@link Position#START}, and may subscribe to the batches once.
   */
  <T> Flux<T> read(Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope);

  /** The batches from a position on, each with the position that follows it. */
  default Flux<PositionedBatch> read(Position from) {
    return read(
        from,
        (first, in) -> {
          var rows = new AtomicLong();
          return in.batches()
              .map(
                  batch ->
                      new PositionedBatch(batch, first.plus(rows.addAndGet(batch.rowCount()))));
        });
  }

  /**
   * The result of operators on this stream, such as a filter or windows, with positions of its own.
   * To resume, it reads this stream again from its start, and skips the results before the
   * position. It is GONE once this stream is replaced, or has lost its first row.
   *
   * <p>This stream must be a file, be {@link #finished}, or never end. If any other stream ends,
   * the result fails with UNSUPPORTED and leaves its last windows open, since that stream might
   * still grow.
   *
   * @param name stands for what the operators do, so change it when you change them. It has the
   *     characters of a {@link Position}'s name
   * @param operators must give the same rows each time, so they cannot use a timer or a table that
   *     changes
   */
  default Resumable computed(String name, UnaryOperator<ArrowStream> operators) {
    var unused = new Position(name, 1); // checks the name
    return new Replay(this, name, Objects.requireNonNull(operators, "operators"));
  }

  /**
   * The same stream, with your word that it will never have more rows. What is {@link #computed}
   * from it then closes its last windows, and ends. All positions stay as they were.
   */
  default Resumable finished() {
    return new Finished(this);
  }

  /** An Arrow stream or file. Its positions hold until the file is changed, moved or replaced. */
  static Resumable of(Path path) {
    return new ResumablePath(Objects.requireNonNull(path, "path"), null);
  }

  /**
   * The same for a file in another format. Its positions are also GONE if the format's options for
   * reading change.
   */
  static Resumable of(Path path, FileFormat format) {
    return new ResumablePath(
        Objects.requireNonNull(path, "path"), Objects.requireNonNull(format, "format"));
  }

  /**
   * A stream of your own.
   *
   * @param name stands for exactly these rows in this order, so change it when they change
   * @param fromRow gives the stream without so many of its first rows. It must not block
   */
  static Resumable of(String name, LongFunction<ArrowStream> fromRow) {
    var unused = new Position(name, 1); // checks the name
    Objects.requireNonNull(fromRow, "fromRow");
    return new Resumable() {
      @Override
      public <T> Flux<T> read(
          Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope) {
        return Flux.defer(
            () -> {
              Position first = from.within(name, 0, Long.MAX_VALUE);
              return scope.apply(first, fromRow.apply(first.row()));
            });
      }
    };
  }
}
