package io.arrowflux.cli;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import reactor.core.publisher.Flux;

/** The option {@code --driver}, and connections through the driver in those jars. */
final class DriverOptions {
  @Option(
      names = "--driver",
      paramLabel = "JAR",
      description = "The JDBC driver. May be repeated, for the jars that it needs.")
  private List<Path> jars = List.of();

  private @Nullable List<Driver> drivers;

  /** Whether a URL is JDBC's, which it must be exactly if a driver is given. */
  boolean takes(String url, CommandSpec command) {
    if (url.startsWith("jdbc:") == jars.isEmpty()) {
      throw new ParameterException(
          command.commandLine(), "a jdbc: URL and --driver JAR go together");
    }
    return !jars.isEmpty();
  }

  /** Uses a connection, and closes it once the work has let go of it. */
  <T> Flux<T> using(String url, Function<Connection, Publisher<T>> work) {
    return Flux.using(() -> connect(url), work, DriverOptions::close);
  }

  private static void close(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      // The work is committed or undone by now.
    }
  }

  Connection connect(String url) throws IOException, SQLException {
    var properties = new Properties();
    if (url.startsWith("jdbc:duckdb:")) {
      // DuckDB would otherwise hold the whole result in memory.
      properties.setProperty("jdbc_stream_results", "true");
    }
    for (Driver driver : drivers()) {
      Connection connection = driver.connect(url, properties);
      if (connection != null) {
        return connection;
      }
    }
    throw new SQLException("no driver in " + jars + " takes this URL");
  }

  /** DriverManager sees only the drivers of its caller's class loader. */
  private synchronized List<Driver> drivers() throws IOException {
    if (drivers == null) {
      URL[] path = new URL[jars.size()];
      for (int i = 0; i < path.length; i++) {
        path[i] = jars.get(i).toRealPath().toUri().toURL();
      }
      drivers =
          ServiceLoader.load(Driver.class, new URLClassLoader(path, getClass().getClassLoader()))
              .stream()
              .map(ServiceLoader.Provider::get)
              .toList();
    }
    return drivers;
  }
}
