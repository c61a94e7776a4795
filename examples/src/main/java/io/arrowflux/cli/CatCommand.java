package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reactor.core.scheduler.Schedulers;

@Command(name = "cat", description = "Print one JSON object per row, as rows arrive.")
final class CatCommand implements Runnable {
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

  @Mixin private final RequestOptions request = new RequestOptions();

  CatCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public void run() {
    var json = new JsonLines(shell.out());
    Failures.awaitPrinting(
        request
            .source(source)
            .read(
                new Reading(selection.decoding(), OptionalInt.empty()), in -> limited(in).batches())
            .publishOn(Schedulers.boundedElastic(), 1)
            .doOnNext(json::write));
  }

  private ArrowStream limited(ArrowStream in) {
    return limit == null ? in : in.slice(0, limit);
  }
}
