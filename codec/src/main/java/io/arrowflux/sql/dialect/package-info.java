/**
 * How each database names, gives and takes its types. A database is one file. No driver is used
 * here.
 */
@NullMarked
package io.arrowflux.sql.dialect;

import org.jspecify.annotations.NullMarked;
