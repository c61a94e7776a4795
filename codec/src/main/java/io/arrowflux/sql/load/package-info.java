/**
 * Inserts: finding or making the table, fitting each column to it exactly, and writing the rows.
 */
@NullMarked
package io.arrowflux.sql.load;

import org.jspecify.annotations.NullMarked;
