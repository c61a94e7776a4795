package io.arrowflux.sql.dialect;

import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What a dialect may ask of a connection, whichever driver made it. */
public interface Console {
  /**
   * Runs a small query. Its markers are {@code ?}, and its values come as text, with "" for null.
   */
  Flux<List<String>> ask(String sql, String... parameters);

  /**
   * Runs a statement.
   *
   * @param undo if it succeeds, runs after the transaction and before the connection is given back
   */
  Mono<Void> run(String sql, @Nullable String undo);

  /**
   * The columns of the tables of this name, from the driver's own metadata and not from a dialect's
   * query.
   */
  Flux<TableColumn> describe(@Nullable String schema, String table);
}
