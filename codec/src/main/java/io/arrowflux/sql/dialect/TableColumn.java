package io.arrowflux.sql.dialect;

import java.util.List;

/**
 * One column of a table, as the database's catalog lists it.
 *
 * @param table the parts of the table's whole name, as the database spells them
 * @param bulk whether the database's own way of loading treats the table as an INSERT would
 */
public record TableColumn(List<String> table, String name, SqlType type, boolean bulk) {}
