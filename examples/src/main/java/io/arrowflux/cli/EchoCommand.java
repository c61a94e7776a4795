package io.arrowflux.cli;

import io.arrowflux.ipc.Format;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "echo", description = "Decode each client's stream, and send it back.")
final class EchoCommand implements Runnable {
  @Mixin private final Listening listening;
  @Mixin private final CopyOptions options = new CopyOptions();

  EchoCommand(Shell shell) {
    listening = new Listening(shell);
  }

  @Override
  public void run() {
    Reading reading = options.reading();
    var transport =
        listening
            .options()
            .withDecoding(reading.options())
            .withEncoding(options.encoding(Format.STREAM));
    listening.runUntilStopped(
        listening.server(reading.chunkSize(), transport).exchange(options.reshaping()));
  }
}
