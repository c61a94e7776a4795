package io.arrowflux.sql.internal;

import io.arrowflux.sql.SqlQuery;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** What an insert needs of a connection, whichever driver made it. */
public interface Database {
  Dialect dialect();

  /** What stands for a parameter in a statement. The first has the index 0. */
  String marker(int index);

  SqlQuery query(String sql, Object... parameters);

  /** Runs a statement as one batch, once for each list of parameters. */
  Mono<Void> execute(String sql, Iterable<List<@Nullable Object>> bindings);
}
