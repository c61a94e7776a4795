package io.arrowflux.r2dbc;

import io.arrowflux.sql.SqlQuery;
import io.arrowflux.sql.internal.Database;
import io.arrowflux.sql.internal.Dialect;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.Parameters;
import io.r2dbc.spi.Result;
import io.r2dbc.spi.Statement;
import io.r2dbc.spi.Type;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Runs statements on an R2DBC connection, with the markers and bindings that its driver has. */
record R2dbcDatabase(Connection connection, Dialect dialect) implements Database {
  R2dbcDatabase(Connection connection) {
    this(connection, Dialect.of(connection.getMetadata().getDatabaseProductName()));
  }

  @Override
  public String marker(int index) {
    return switch (dialect) {
      case POSTGRESQL, H2 -> "$" + (index + 1);
      case SQL_SERVER -> "@P" + index;
      default -> "?";
    };
  }

  @Override
  public SqlQuery query(String sql, Object... parameters) {
    return ArrowR2dbc.query(connection, sql, parameters);
  }

  @Override
  public Mono<Void> execute(String sql, Iterable<List<@Nullable Object>> bindings) {
    Statement statement = connection.createStatement(sql);
    UnaryOperator<@Nullable Object> typed =
        dialect == Dialect.POSTGRESQL ? ofTheColumnsType() : R2dbcDatabase::withTypedNulls;
    for (Iterator<List<@Nullable Object>> each = bindings.iterator(); each.hasNext(); ) {
      bind(statement, each.next().stream().map(typed).toList());
      if (each.hasNext()) {
        statement.add();
      }
    }
    return Flux.from(statement.execute()).concatMap(Result::getRowsUpdated).then();
  }

  Statement bind(Statement statement, List<@Nullable Object> parameters) {
    int index = 0;
    for (Object value : parameters) {
      if (value == null) {
        statement.bindNull(index++, String.class);
      } else {
        statement.bind(index++, value);
      }
    }
    return statement;
  }

  /** H2's driver refuses a bare null in an array. */
  private static @Nullable Object withTypedNulls(@Nullable Object value) {
    return value instanceof Object[] elements
        ? Arrays.stream(elements)
            .map(each -> each == null ? Parameters.in(String.class) : withTypedNulls(each))
            .toArray()
        : value;
  }

  /** PostgreSQL reads text as its column's type only under a type that R2DBC has no name for. */
  private UnaryOperator<@Nullable Object> ofTheColumnsType() {
    try {
      var unspecified =
          (Type)
              Class.forName(
                      "io.r2dbc.postgresql.codec.PostgresqlObjectId",
                      true,
                      connection.getMetadata().getClass().getClassLoader())
                  .getField("UNSPECIFIED")
                  .get(null);
      return text -> Parameters.in(unspecified, text);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("inserting into PostgreSQL needs r2dbc-postgresql", e);
    }
  }
}
