package io.arrowflux.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reactor.core.publisher.Mono;

@Command(name = "serve", description = "Stream SRC to each client.")
final class ServeCommand implements Callable<Integer> {
  private final Shell shell;

  @Parameters(paramLabel = "SRC", description = "The stream or file to send.")
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private Location source;

  @Mixin private final Listening listening;

  @Option(
      names = "--protocol",
      paramLabel = "tcp|http|ws",
      description = "What to speak. Default: tcp.")
  private Protocol protocol = Protocol.TCP;

  @Mixin private final RequestOptions request = new RequestOptions();

  ServeCommand(Shell shell) {
    this.shell = shell;
    listening = new Listening(shell);
  }

  @Override
  public Integer call() throws IOException {
    Location served = Spool.repeatable(request.source(source), shell.stop());
    if (served instanceof PathLocation) { // a wrong path should fail now, not at the first client
      served.read(Reading.DEFAULT, in -> Mono.empty()).blockLast();
    }
    listening.runUntilStopped(
        protocol
            .server(listening.host(), listening.port(), listening.options())
            .send(served.asSource()));
    return ExitCode.OK;
  }
}
