package io.arrowflux.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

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

  @Mixin private final CopyOptions options = new CopyOptions();
  @Mixin private final RequestOptions request = new RequestOptions();

  @Mixin private final TargetHeaders targetHeaders = new TargetHeaders();

  CopyCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public void run() {
    new Transfer(shell, options, targetHeaders.target(target, request.forTarget(source, target)))
        .from(request.source(source));
  }
}
