package io.arrowflux.transport.flight;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far a long query has come.
 *
 * @param info all the parts that are ready, or null if the server says nothing of them yet
 * @param next what to poll with next; null when the query is done
 * @param progress from 0 to 1, if known
 * @param expiration until when {@code next} is good, if the server says
 */
public record PollInfo(
    @Nullable FlightInfo info,
    @Nullable FlightDescriptor next,
    @Nullable Double progress,
    @Nullable Instant expiration) {}
