package io.arrowflux.transport.flight.sql;

import io.arrowflux.transport.flight.FlightCall;
import java.util.Map;
import java.util.Optional;

/**
 * One call to a {@link FlightSqlService}.
 *
 * @param flight its user and headers
 * @param transaction the one that it runs in, as {@link FlightSqlService#begin} gave it
 * @param sessionOptions what its client has set, such as {@code catalog}. A value is a String,
 *     Boolean, Long, Double or List of Strings
 */
public record SqlCall(
    FlightCall flight,
    Optional<FlightSqlService.Transaction> transaction,
    Map<String, Object> sessionOptions) {}
