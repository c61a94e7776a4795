/** What JDBC and R2DBC share: types, values, batching and INSERT statements. Knows neither API. */
@NullMarked
package io.arrowflux.sql.internal;

import org.jspecify.annotations.NullMarked;
