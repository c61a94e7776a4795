package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.jdbc.ArrowJdbc;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** A query through a driver that is loaded from the user's jars. */
record JdbcSource(String url, String sql, DriverOptions driver) implements Source {
  @Override
  public <T> Flux<T> read(Reading reading, Function<ArrowStream, Publisher<T>> scope) {
    return driver.using(
        url,
        connection ->
            ArrowJdbc.query(connection, sql)
                .open(in -> scope.apply(in.select(reading.options().columns(in.schema())))));
  }
}
