package io.arrowflux.cli;

import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.flight.FlightServer;
import java.io.IOException;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import reactor.core.publisher.Mono;

@Command(name = "serve", description = "Stream SRC to each client.")
final class ServeCommand implements Callable<Integer> {
  private final Shell shell;

  @Parameters(paramLabel = "SRC", description = "The stream or file to send.")
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private Location source;

  @Mixin private final Listening listening;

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
    Endpoint<ArrowServer> server = listening.server(OptionalInt.empty(), listening.options());
    listening.runUntilStopped(
        server instanceof FlightServer<ArrowServer> flight
            ? flight.serve(new OneFlight(name(), served))
            : server.send(served.asSource()));
    return ExitCode.OK;
  }

  /** A URL may hold secrets, so only a file gives its name. */
  private String name() {
    return source instanceof PathLocation file
        ? String.valueOf(file.path().getFileName())
        : "stream";
  }
}
