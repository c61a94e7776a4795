package io.arrowflux.cli;

import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.Authenticator;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.flight.FlightServer;
import io.arrowflux.transport.flight.sql.DatabaseService;
import io.arrowflux.transport.flight.sql.FlightSql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;
import reactor.core.publisher.Mono;

@Command(name = "serve", description = "Stream SRC to each client.")
final class ServeCommand implements Callable<Integer> {
  private final Shell shell;

  @Parameters(
      paramLabel = "SRC",
      description = "The stream or file to send, or jdbc:... to offer over Flight SQL.")
  private String given = "";

  @Option(names = "--writable", description = "Let Flight SQL's clients change the database.")
  private boolean writable;

  @Option(
      names = "--token",
      paramLabel = "T",
      description = "The bearer token that clients must show.")
  private @Nullable String token;

  @Option(
      names = "--resumable",
      description = "Let clients go on from a position after a lost connection.")
  private boolean resumable;

  @Spec
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private CommandSpec command;

  @Mixin private final DriverOptions driver = new DriverOptions();
  @Mixin private final Listening listening;

  @Mixin private final RequestOptions request = new RequestOptions();

  ServeCommand(Shell shell) {
    this.shell = shell;
    listening = new Listening(shell);
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Endpoint<ArrowServer> server = listening.server(OptionalInt.empty(), listening.options());
    boolean database = driver.takes(given, command);
    if (token != null) {
      server = server.withAuthenticator(Authenticator.ofToken(token, "client"));
    }
    if (database) {
      if (!(server instanceof FlightServer<ArrowServer> flight)) {
        throw badUsage("a database needs --protocol flight");
      }
      if (resumable) {
        throw badUsage("--resumable needs a stream, and no database");
      }
      serveDatabase(flight);
    } else if (writable) {
      throw badUsage("--writable needs a database");
    } else {
      serveStream(server);
    }
    return ExitCode.OK;
  }

  private void serveDatabase(FlightServer<ArrowServer> server) throws IOException, SQLException {
    if (token == null && !listening.isOnLoopback()) {
      throw badUsage("a database on any host but loopback needs --token");
    }
    // A wrong URL fails now, and a database in memory lives as long as this connection.
    try (Connection first = driver.connect(given)) {
      first.getMetaData();
      listening.runUntilStopped(
          server.serve(FlightSql.of(DatabaseService.of(() -> driver.connect(given), writable))));
    }
  }

  private void serveStream(Endpoint<ArrowServer> server) throws IOException {
    Location source;
    try {
      source = Location.parse(given, shell);
    } catch (TypeConversionException e) {
      throw badUsage(e.getMessage());
    }
    Location served = Spool.repeatable(request.source(source), shell.stop());
    if (served instanceof PathLocation
        || served instanceof FormattedLocation
        || (served instanceof RecordingLocation folder
            && !folder.follows())) { // a wrong path should fail now, not at the first client
      served.read(Reading.DEFAULT, in -> Mono.empty()).blockLast();
    }
    // A URL may hold secrets, so only a file gives its name.
    String name =
        source instanceof PathLocation file ? String.valueOf(file.path().getFileName()) : "stream";
    listening.runUntilStopped(
        server instanceof FlightServer<ArrowServer> flight
            ? flight.serve(new OneFlight(name, served, resumable))
            : resumable
                ? server.sendResumable(served.resumable(Reading.DEFAULT))
                : server.send(served.asSource()));
  }

  private ParameterException badUsage(@Nullable String why) {
    return new ParameterException(command.commandLine(), why);
  }
}
