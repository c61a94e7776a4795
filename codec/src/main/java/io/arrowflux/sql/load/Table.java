package io.arrowflux.sql.load;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.dialect.Names;
import io.arrowflux.sql.dialect.TableColumn;
import io.arrowflux.sql.session.Session;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The table of an insert, as the database describes it.
 *
 * @param columns all of them, in their order
 */
record Table(List<TableColumn> columns) {
  /**
   * Looks a table up; empty if there is none. A dot separates the schema from the table, unless a
   * table has the whole name, dot included.
   */
  static Mono<Table> find(Session session, Dialect dialect, String name) {
    int dot = name.lastIndexOf('.');
    Mono<Table> whole = choose(dialect.columns(session, null, name), name);
    return dot < 0
        ? whole
        : whole.switchIfEmpty(
            Mono.defer(
                () ->
                    choose(
                        dialect.columns(session, name.substring(0, dot), name.substring(dot + 1)),
                        name)));
  }

  /**
   * Creates the table. If the database commits a CREATE at once, the table is not dropped after a
   * failure, because others may already have put rows in it.
   */
  static Mono<Void> create(
      Session session, Dialect dialect, String name, Schema schema, List<String> key) {
    if (!dialect.canUndoCreate() && session.isInCallersTransaction()) {
      throw ArrowException.Kind.UNSUPPORTED.because(
          "creating the table \"%s\" would commit your transaction in this database; create it first",
          name);
    }
    var columns = new StringJoiner(", ", " (", ")");
    for (Field field : schema.fields()) {
      boolean inKey = key.contains(field.name());
      String type = dialect.declaration(field, inKey);
      if (type == null) {
        throw ArrowException.Kind.UNSUPPORTED
            .because("this database has no type for %s", field.type())
            .inField(field.name());
      }
      columns.add(
          dialect.quoted(dialect.folded(field.name()))
              + " "
              + (field.nullable() && !inKey
                  ? type
                  : type.replaceFirst(" null$", "") + " NOT NULL"));
    }
    if (!key.isEmpty()) {
      columns.add(
          key.stream()
              .map(dialect::folded)
              .map(dialect::quoted)
              .collect(Collectors.joining(", ", "PRIMARY KEY (", ")")));
    }
    String table = dialect.quoted(Stream.of(name.split("\\.", -1)).map(dialect::folded).toList());
    return session.run("CREATE TABLE " + table + columns, null);
  }

  List<String> path() {
    return columns.get(0).table();
  }

  /** The column with a field's name. The letter case may differ if only one column matches. */
  TableColumn column(String field) {
    List<String> names = columns.stream().map(TableColumn::name).toList();
    int index = names.indexOf(Names.spelling(field, names));
    if (index < 0) {
      throw ArrowException.Kind.MISMATCH
          .because("the table has no such column, only %s; drop or rename it in the stream", names)
          .inField(field);
    }
    return columns.get(index);
  }

  private static Mono<Table> choose(Flux<TableColumn> alike, String name) {
    return alike
        .collect(Collectors.groupingBy(TableColumn::table))
        .mapNotNull(
            tables -> {
              List<List<String>> found =
                  tables.keySet().stream()
                      .filter(
                          path ->
                              tables.size() == 1
                                  || ("." + String.join(".", path)).endsWith("." + name))
                      .toList();
              if (found.size() != 1 && !tables.isEmpty()) {
                throw ArrowException.Kind.MISMATCH.because(
                    "\"%s\" could be any of the tables %s", name, tables.keySet());
              }
              return found.isEmpty()
                  ? null
                  : new Table(Objects.requireNonNull(tables.get(found.get(0))));
            });
  }
}
