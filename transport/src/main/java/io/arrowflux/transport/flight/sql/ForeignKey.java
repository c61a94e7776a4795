package io.arrowflux.transport.flight.sql;

import org.jspecify.annotations.Nullable;

/**
 * One column of a foreign key.
 *
 * @param name the key's, if it has one
 * @param place the column's place in the key, from 1
 * @param from the table that has the key
 * @param fromColumn its column
 * @param to the table that it refers to
 * @param toColumn that one's column
 * @param updateRule as JDBC's {@code DatabaseMetaData.importedKeyCascade} and its kin
 * @param deleteRule likewise
 */
public record ForeignKey(
    @Nullable String name,
    int place,
    SqlTable from,
    String fromColumn,
    SqlTable to,
    String toColumn,
    int updateRule,
    int deleteRule) {}
