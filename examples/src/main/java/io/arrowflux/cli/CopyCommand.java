package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import java.io.InterruptedIOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import reactor.core.publisher.Mono;

@Command(name = "copy", description = "Decode SRC, and encode it to DST.")
final class CopyCommand implements Runnable {
  private final Shell shell;

  @Parameters(index = "0", paramLabel = "SRC", description = "The stream or file to read.")
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private Location source;

  @Parameters(
      index = "1",
      paramLabel = "DST",
      description = "Where to write. A file appears only when it is complete.")
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private Location target;

  @Mixin private CopyOptions options = new CopyOptions();

  CopyCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public void run() {
    try (var progress = new Progress(shell)) {
      source.read(options.reading(), in -> write(options.regroup(in), progress)).blockLast();
    }
  }

  /** Ctrl-C is a failure like any other, so that the target does not look complete. */
  private Mono<Void> write(ArrowStream stream, Progress progress) {
    Mono<Void> interrupted =
        shell.stop().whenRaised().then(Mono.error(() -> new InterruptedIOException("interrupted")));
    return target.write(
        stream.transform(batches -> batches.doOnNext(progress::add).takeUntilOther(interrupted)),
        options.encoding());
  }
}
