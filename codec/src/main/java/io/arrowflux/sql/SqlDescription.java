package io.arrowflux.sql;

import io.arrowflux.schema.Schema;

/**
 * What a database says of a statement without running it.
 *
 * @param result has no fields if the statement gives no rows. A type that goes by the values, as an
 *     undeclared decimal's does, may turn out otherwise
 * @param parameters one field for each marker, which is text where the database does not say
 */
public record SqlDescription(Schema result, Schema parameters) {}
