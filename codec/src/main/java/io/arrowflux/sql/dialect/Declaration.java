package io.arrowflux.sql.dialect;

/**
 * What a driver says about a column of a result.
 *
 * @param name its label
 * @param typeName the database's own name for the type
 * @param standardName the nearest type of standard SQL, for types whose names we do not know
 * @param precision a decimal's digits; not positive if the driver does not tell
 * @param scale the digits after the point, of a decimal or of seconds
 */
public record Declaration(
    String name, String typeName, String standardName, int precision, int scale) {}
