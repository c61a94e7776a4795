package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.RebatchOptions;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.text.JsonLines;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@Command(name = "cat", description = "Print one JSON object per row, as rows arrive.")
final class CatCommand implements Runnable {
  private static final int PAGE_ROWS = 1_000;
  private static final Duration PAGE_WAIT = Duration.ofSeconds(1);

  private final Shell shell;

  @Parameters(paramLabel = "SRC", description = "The stream or file to read.")
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private Location source;

  @Mixin private final Selection selection = new Selection();

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Numbers.Count.class,
      description = "Stop after N rows.")
  private @Nullable Integer limit;

  @Option(
      names = "--table",
      description = "Print an aligned table for people, with long values cut.")
  private boolean table;

  @Mixin private final RequestOptions request = new RequestOptions();

  CatCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public void run() {

    Failures.awaitPrinting(
        request.source(source).read(selection.reading(), in -> print(limited(in))));
  }

  private Mono<Void> print(ArrowStream in) {
    return table
        ? pages(in)
            .publishOn(Schedulers.boundedElastic(), 1)
            .doOnNext(page -> page.toTable(PAGE_ROWS).lines().forEach(shell::print))
            .then()
        : new StandardStreams(shell).write(JsonLines.defaults().encode(in));
  }

  /** Each is aligned by itself, so that a stream of any length can be shown as it comes. */
  private static Flux<RecordBatch> pages(ArrowStream in) {
    return in.rebatch(RebatchOptions.ofRows(PAGE_ROWS).withMaxWait(PAGE_WAIT))
        .batches()
        .defaultIfEmpty(RecordBatch.builder(in.schema()).build());
  }

  private ArrowStream limited(ArrowStream in) {
    return limit == null ? in : in.slice(0, limit);
  }
}
