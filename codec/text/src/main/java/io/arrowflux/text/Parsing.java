package io.arrowflux.text;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.CallersTransaction;
import io.arrowflux.flux.FirstSignal;
import io.arrowflux.flux.InOrder;
import io.arrowflux.flux.Stage;
import io.arrowflux.flux.StageOperator;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/**
 * The pipeline for reading text: transcode to UTF-8, cut into blocks, and parse the blocks into
 * batches in parallel.
 */
final class Parsing {
  /** The rows of a block, and the fault that followed them, if any. */
  private record Parsed(RecordBatch rows, int lines, @Nullable LineFault fault) {}

  private Parsing() {}

  /** The chunks must arrive on a thread where long computations are allowed. */
  static <T> Flux<T> of(
      Flux<byte[]> chunks,
      Settings settings,
      int sampleBytes,
      Function<InputStart, @Nullable Parser> parsers,
      Function<ArrowStream, ? extends Publisher<T>> scope) {
    Objects.requireNonNull(scope, "scope");
    return FirstSignal.<Blocks.Block, T>switchOn(
            new StageOperator<>(chunks, wake -> new Blocks(settings, sampleBytes, parsers)),
            (first, all) -> {
              Blocks.Block header = first.get();
              return header == null
                  ? all.thenMany(Flux.empty())
                  : scope.apply(ArrowStream.of(header.parser().schema(), batches(all)));
            })
        .contextWrite(CallersTransaction::note);
  }

  private static Flux<RecordBatch> batches(Flux<Blocks.Block> blocks) {
    return new StageOperator<Parsed, RecordBatch>(
        InOrder.map(blocks, Schedulers.parallel(), Parsing::parse), wake -> new Numbering());
  }

  private static Parsed parse(Blocks.Block block) {
    byte[] text = block.text();
    PendingRows rows = block.parser().newRows();
    if (block.isHeader()) {
      return new Parsed(rows.build(), InputStart.linesIn(text, text.length), null);
    }
    LineFault fault = block.fault();
    int valid = Blocks.validLength(text, text.length);
    if (valid < text.length) {
      fault = Blocks.notUtf8(text, valid);
      valid = block.parser().cutter().lastEnd(text.clone(), 0, valid + 1);
    }
    int lines = 0;
    try {
      rows.reserve(Math.min(likelyLines(text, valid), valid / Math.max(1, rows.columns.length)));
      lines = block.parser().parse(text, valid, rows);
    } catch (LineFault earlier) {
      fault = earlier;
    }
    return new Parsed(rows.build(), lines, fault);
  }

  /**
   * Estimates a block's number of lines from its first sixteenth. The estimate is a little high, so
   * that the columns seldom grow.
   */
  private static int likelyLines(byte[] text, int length) {
    return 17 * InputStart.linesIn(text, length / 16);
  }

  /**
   * Adds the line number within the whole input to a fault, and raises the fault after the rows
   * before it.
   */
  private static final class Numbering implements Stage<Parsed, RecordBatch> {
    private @Nullable RecordBatch next;
    private long lines;

    @Override
    public void accept(Parsed parsed) {
      next = parsed.rows.rowCount() == 0 ? null : parsed.rows;
      if (parsed.fault != null) {
        throw parsed.fault.after(lines);
      }
      lines += parsed.lines;
    }

    @Override
    public @Nullable RecordBatch poll(boolean wanted) {
      RecordBatch batch = next;
      next = null;
      return batch;
    }
  }
}
