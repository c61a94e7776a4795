package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import reactor.core.scheduler.Schedulers;

@Command(name = "cat", description = "Print one JSON object per row, as rows arrive.")
final class CatCommand implements Runnable {
  private final Shell shell;

  @Parameters(paramLabel = "SRC", description = "The stream or file to read.")
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private Location source;

  CatCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public void run() {
    var json = new JsonLines(shell.out());
    Failures.awaitPrinting(
        source
            .read(Reading.DEFAULT, ArrowStream::batches)
            .publishOn(Schedulers.boundedElastic(), 1)
            .doOnNext(json::write));
  }
}
