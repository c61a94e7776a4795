/** Lets an integration choose the properties that {@link io.arrowflux.rows.Rows} maps. */
@NullMarked
package io.arrowflux.rows.internal;

import org.jspecify.annotations.NullMarked;
