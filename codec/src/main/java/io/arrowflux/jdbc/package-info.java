/** Queries and inserts through JDBC. Needs the module {@code java.sql}. */
@NullMarked
package io.arrowflux.jdbc;

import org.jspecify.annotations.NullMarked;
