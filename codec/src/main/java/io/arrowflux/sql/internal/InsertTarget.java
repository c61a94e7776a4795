package io.arrowflux.sql.internal;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The quoted names of a table and its columns, as in {@code "sales"."trades" ("id", "sym")}. */
final class InsertTarget {
  /** A line of the information schema. */
  private record Known(String schema, String table, String column) {}

  private InsertTarget() {}

  static Mono<String> find(Database database, String table, Schema schema) {
    List<String> path = List.of(table.split("\\.", -1));
    return lookUp(database, table, path.get(path.size() - 1))
        .collectList()
        .map(
            known -> {
              boolean dotIsInName = known.stream().anyMatch(line -> line.table().equals(table));
              return quoted(database.dialect(), dotIsInName ? List.of(table) : path, schema, known);
            });
  }

  private static Flux<Known> lookUp(Database database, String whole, String last) {
    if (!database.dialect().isKnown()) {
      return Flux.empty();
    }
    String sql =
        "SELECT table_schema, table_name, column_name FROM information_schema.columns"
            + " WHERE lower(table_name) IN (lower(%s), lower(%s))"
                .formatted(database.marker(0), database.marker(1));
    return database
        .query(sql, whole, last)
        .batches()
        .flatMapIterable(
            batch ->
                IntStream.range(0, batch.rowCount())
                    .mapToObj(
                        row -> new Known(at(batch, 0, row), at(batch, 1, row), at(batch, 2, row)))
                    .toList());
  }

  private static String at(RecordBatch batch, int column, int row) {
    return String.valueOf(batch.column(column).get(row));
  }

  private static String quoted(
      Dialect dialect, List<String> given, Schema schema, List<Known> all) {
    List<String> path = new ArrayList<>(given);
    List<Known> known = all;
    if (path.size() > 1) {
      known = respell(path, path.size() - 2, known, Known::schema);
    }
    List<String> columns =
        respell(path, path.size() - 1, known, Known::table).stream().map(Known::column).toList();
    return path.stream().map(dialect::quoted).collect(Collectors.joining("."))
        + schema.fields().stream()
            .map(field -> dialect.quoted(Names.spelling(field.name(), columns)))
            .collect(Collectors.joining(", ", " (", ")"));
  }

  /** Puts the database's spelling in the path, and returns the lines that have it. */
  private static List<Known> respell(
      List<String> path, int index, List<Known> known, Function<Known, String> part) {
    String name = Names.spelling(path.get(index), known.stream().map(part).toList());
    path.set(index, name);
    return known.stream().filter(line -> part.apply(line).equals(name)).toList();
  }
}
