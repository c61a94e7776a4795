/**
 * What JDBC and R2DBC share: a connection for the length of one query or insert, and the reading of
 * results.
 */
@NullMarked
package io.arrowflux.sql.session;

import org.jspecify.annotations.NullMarked;
