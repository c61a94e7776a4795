package io.arrowflux.r2dbc;

import io.arrowflux.sql.session.Vendor;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionMetadata;
import io.r2dbc.spi.Parameters;
import io.r2dbc.spi.Result;
import io.r2dbc.spi.Statement;
import io.r2dbc.spi.Type;
import io.r2dbc.spi.Wrapped;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * What a connection's driver needs beyond R2DBC: its parameter markers, its handling of types, and
 * methods that only it has.
 */
record R2dbcDriver(Connection connection, String product) {
  R2dbcDriver(Connection connection) {
    this(connection, productOf(connection.getMetadata()));
  }

  String marker(int index) {
    return isPostgreSql() || product.equals("H2")
        ? "$" + (index + 1)
        : product.contains("SQL Server") ? "@P" + index : "?";
  }

  Statement statement(String sql, List<@Nullable Object> parameters) {
    return bind(connection.createStatement(sql), parameters);
  }

  Statement batch(String sql, List<List<@Nullable Object>> bindings) {
    Statement statement = connection.createStatement(sql);
    UnaryOperator<@Nullable Object> typed =
        isPostgreSql() ? ofTheColumnsType() : R2dbcDriver::withTypedNulls;
    for (Iterator<List<@Nullable Object>> each = bindings.iterator(); each.hasNext(); ) {
      bind(statement, each.next().stream().map(typed).toList());
      if (each.hasNext()) {
        statement.add();
      }
    }
    return statement;
  }

  Mono<Void> run(String sql) {
    return Flux.defer(() -> connection.createStatement(sql).execute())
        .concatMap(Result::getRowsUpdated)
        .then();
  }

  boolean isOn(Connection other) {
    return own().equals(new R2dbcDriver(other).own());
  }

  boolean canCopy() {
    return Vendor.method(own(), "copyIn", String.class) != null;
  }

  Mono<Void> copy(String sql, ByteBuffer data) {
    return Mono.fromCallable(
            () -> {
              Object builder =
                  Vendor.call(Vendor.method(own(), "copyIn", String.class), own(), sql);
              return (Mono<?>)
                  Vendor.call(
                      Vendor.call(Vendor.method(builder, "from", ByteBuffer.class), builder, data),
                      "build");
            })
        .flatMap(Mono::then);
  }

  Mono<Void> cancelStatement() {
    return Mono.justOrEmpty(Vendor.method(own(), "cancelRequest"))
        .flatMap(cancel -> Mono.fromCallable(() -> (Mono<?>) Vendor.call(cancel, own())))
        .flatMap(Mono::then);
  }

  /** r2dbc-mysql reports the comment of the server's build, which may be any text. */
  private static String productOf(ConnectionMetadata metadata) {
    return metadata.getClass().getName().contains(".mysql.")
        ? "MySQL"
        : metadata.getDatabaseProductName();
  }

  private boolean isPostgreSql() {
    return product.contains("PostgreSQL");
  }

  /** The driver's own connection, within any pool's. */
  private Object own() {
    Object inner = connection;
    while (inner instanceof Wrapped<?> wrapper
        && wrapper.unwrap() instanceof Connection next
        && !next.equals(inner)) {
      inner = next;
    }
    return inner;
  }

  private static Statement bind(Statement statement, List<@Nullable Object> parameters) {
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

  /**
   * Binds text with the unspecified type, so that PostgreSQL reads it as the column's type. R2DBC
   * has no name for that type, so it comes from the driver by reflection.
   */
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
