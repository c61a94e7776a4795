package io.arrowflux.sql;

import io.arrowflux.schema.Schema;

/**
 * What a database says of a statement without running it.
 *
 * @param result has no fields if the statement gives no rows. A type that is inferred from the
 *     values, such as that of a decimal without declared digits, may differ when the statement runs
 * @param parameters one field for each parameter marker. Its type is text if the database reports
 *     none
 */
public record SqlDescription(Schema result, Schema parameters) {}
