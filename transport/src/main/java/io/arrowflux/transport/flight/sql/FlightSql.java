package io.arrowflux.transport.flight.sql;

import io.arrowflux.transport.flight.FlightService;
import java.time.Duration;
import java.util.Objects;

/**
 * Makes a Flight service that speaks Flight SQL.
 *
 * <pre>{@code
 * FlightSqlService tables = FlightSqlService.ofTables(Map.of("trades", stream));
 * ArrowFlight.server(http).serve(FlightSql.of(tables)).bindNow();
 * }</pre>
 */
public final class FlightSql {
  private FlightSql() {}

  /** A transaction or a result that no call has used for five minutes ends. */
  public static FlightService of(FlightSqlService service) {
    return of(service, Duration.ofMinutes(5));
  }

  /** A transaction or a result ends when no call has used it for so long. */
  public static FlightService of(FlightSqlService service, Duration maxIdle) {
    return new Commands(Objects.requireNonNull(service, "service"), maxIdle);
  }
}
