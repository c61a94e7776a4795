package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.jdbc.ArrowJdbc;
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
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** A query through a driver that is loaded from the user's jars. */
record JdbcSource(String url, String sql, List<Path> jars) implements Source {
  @Override
  public <T> Flux<T> read(Reading reading, Function<ArrowStream, Publisher<T>> scope) {
    return Flux.using(
        this::connect,
        connection ->
            ArrowJdbc.query(connection, sql)
                .open(in -> scope.apply(in.select(reading.options().columns(in.schema())))));
  }

  /** DriverManager sees only the drivers of its caller's class loader. */
  private Connection connect() throws IOException, SQLException {
    URL[] path = new URL[jars.size()];
    for (int i = 0; i < path.length; i++) {
      path[i] = jars.get(i).toRealPath().toUri().toURL();
    }
    var properties = new Properties();
    if (url.startsWith("jdbc:duckdb:")) {
      properties.setProperty("jdbc_stream_results", "true"); // or it gathers the whole result
    }
    for (Driver driver :
        ServiceLoader.load(Driver.class, new URLClassLoader(path, getClass().getClassLoader()))) {
      Connection connection = driver.connect(url, properties);
      if (connection != null) {
        return connection;
      }
    }
    throw new SQLException("no driver in " + jars + " takes this URL");
  }
}
