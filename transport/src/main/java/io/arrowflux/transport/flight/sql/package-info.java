/** A Flight SQL server, for JDBC tools and ADBC. The client is {@code FlightClient.sql()}. */
@NullMarked
package io.arrowflux.transport.flight.sql;

import org.jspecify.annotations.NullMarked;
