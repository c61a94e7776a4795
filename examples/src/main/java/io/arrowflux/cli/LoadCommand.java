package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.jdbc.ArrowJdbc;
import io.arrowflux.sql.InsertOptions;
import java.sql.Connection;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import reactor.core.publisher.Mono;

@Command(name = "load", description = "Insert the rows of SRC into a table: all of them, or none.")
final class LoadCommand implements Runnable {
  private final Shell shell;

  @Parameters(index = "0", paramLabel = "SRC", description = "The rows to insert.")
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private Location source;

  @Parameters(index = "1", paramLabel = "URL", description = "jdbc:..., with --driver.")
  private String url = "";

  @Parameters(
      index = "2",
      paramLabel = "TABLE",
      description = "A name or schema.name, without quotes.")
  private String table = "";

  @Option(names = "--create", description = "Make the table if it does not exist.")
  private boolean create;

  @Option(
      names = "--key",
      paramLabel = "a,b",
      split = ",",
      description =
          "Replace rows that have the same values in these columns. With --create, the primary key.")
  private List<String> key = List.of();

  @Mixin private final DriverOptions driver = new DriverOptions();
  @Mixin private final Selection selection = new Selection();
  @Mixin private final RequestOptions request = new RequestOptions();

  @Spec
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private CommandSpec command;

  LoadCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public void run() {
    if (!driver.takes(url, command)) {
      throw new ParameterException(command.commandLine(), "URL must start with jdbc:");
    }
    InsertOptions options =
        InsertOptions.defaults().withCreate(create).withKey(key.toArray(String[]::new));
    var reading = selection.reading();
    try (var progress = new Progress(shell)) {
      driver
          .using(
              url,
              connection ->
                  request
                      .source(source)
                      .read(
                          reading,
                          in ->
                              insert(
                                  connection,
                                  in.transform(batches -> batches.doOnNext(progress::add)),
                                  options)))
          .blockLast();
    }
  }

  private Mono<Void> insert(Connection connection, ArrowStream stream, InsertOptions options) {
    return shell
        .stop()
        .interrupting(stream, rows -> ArrowJdbc.insert(connection, table, rows, options).then());
  }
}
