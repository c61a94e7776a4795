/** Queries and inserts through R2DBC. Needs r2dbc-spi, which every driver brings. */
@NullMarked
package io.arrowflux.r2dbc;

import org.jspecify.annotations.NullMarked;
