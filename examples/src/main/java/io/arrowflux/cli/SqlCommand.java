package io.arrowflux.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

@Command(name = "sql", description = "Run a query, and encode its result to DST.")
final class SqlCommand implements Runnable {
  private final Shell shell;

  @Parameters(
      index = "0",
      paramLabel = "URL",
      description = "grpc://HOST:PORT for Flight SQL, or jdbc:... with --driver.")
  private String url = "";

  @Parameters(index = "1", paramLabel = "QUERY", description = "The query, in the database's SQL.")
  private String query = "";

  @Parameters(
      index = "2",
      paramLabel = "DST",
      description = "Where to write. A file appears only when it is complete.")
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private Location target;

  @Mixin private final DriverOptions driver = new DriverOptions();
  @Mixin private final CopyOptions options = new CopyOptions();
  @Mixin private final HeaderOptions headers = new HeaderOptions();

  @Mixin private final TargetHeaders targetHeaders = new TargetHeaders();

  @Spec
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private CommandSpec command;

  SqlCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public void run() {
    // The headers are the database's, and may be its credentials.
    new Transfer(shell, options, targetHeaders.target(target, Request.PLAIN)).from(source());
  }

  private Source source() {
    try {
      return driver.takes(url, command)
          ? new JdbcSource(url, query, driver)
          : new FlightLocation(Url.parse(url), headers.request()).query(query);
    } catch (TypeConversionException e) {
      throw new ParameterException(command.commandLine(), e.getMessage());
    }
  }
}
