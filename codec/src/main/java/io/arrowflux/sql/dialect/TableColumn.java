package io.arrowflux.sql.dialect;

import java.util.List;

/**
 * A line of a database's catalog.
 *
 * @param table the parts of the table's whole name, as the database spells them
 * @param bulk whether the database's own way of loading treats the table as an INSERT would
 */
public record TableColumn(List<String> table, String name, SqlType type, boolean bulk) {}
