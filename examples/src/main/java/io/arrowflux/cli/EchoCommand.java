package io.arrowflux.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.TypeConversionException;

@Command(name = "echo", description = "Decode each client's stream, and send it back.")
final class EchoCommand implements Runnable {
  @Mixin private final Listening listening;
  @Mixin private final CopyOptions options = new CopyOptions();

  EchoCommand(Shell shell) {
    listening = new Listening(shell);
  }

  @Override
  public void run() {
    if (options.format(DataFormat.STREAM).format() != null) {
      throw new TypeConversionException("echo sends only Arrow");
    }
    Reading reading = options.reading();
    var transport =
        listening
            .options()
            .withDecoding(reading.options())
            .withEncoding(options.encoding(DataFormat.STREAM));
    listening.runUntilStopped(
        listening.server(reading.chunkSize(), transport).exchange(options.reshaping()));
  }
}
