package io.arrowflux.transport.flight;

/**
 * An action that a server offers.
 *
 * @param type what DoAction takes
 * @param description for people
 */
public record ActionType(String type, String description) {}
