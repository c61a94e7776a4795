package io.arrowflux.examples;

import com.zaxxer.hikari.HikariDataSource;
import io.arrowflux.jdbc.ArrowJdbc;
import io.arrowflux.sql.InsertOptions;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.flight.ArrowFlight;
import io.arrowflux.transport.flight.sql.DatabaseService;
import io.arrowflux.transport.flight.sql.FlightSql;
import io.arrowflux.transport.http.ArrowHttp;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServer;

/** Stores each HTTP upload in the table {@code trades}, and offers the database over Flight SQL. */
public final class TableService {
  private TableService() {}

  /** Arguments: the JDBC URL, the HTTP port for uploads, and the port for Flight SQL. */
  public static void main(String[] args) {
    HttpServer loopback = HttpServer.create().host("127.0.0.1");
    InsertOptions byId = InsertOptions.defaults().withCreate(true).withKey("id");
    try (var database = new HikariDataSource()) {
      database.setJdbcUrl(args[0]);
      RunningServer uploads =
          ArrowHttp.server(loopback.port(Integer.parseInt(args[1])))
              .receive(in -> ArrowJdbc.insert(database, "trades", in, byId))
              .bindNow();
      RunningServer queries =
          ArrowFlight.server(loopback.port(Integer.parseInt(args[2])))
              .serve(FlightSql.of(DatabaseService.readOnly(database)))
              .bindNow();
      Mono.when(uploads.onDispose(), queries.onDispose()).block();
    }
  }
}
