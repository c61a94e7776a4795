/** How each Java type is written to a column and read from one. */
@NullMarked
package io.arrowflux.rows.mapping;

import org.jspecify.annotations.NullMarked;
