/** A database query as Arrow, whichever driver runs it. */
@NullMarked
package io.arrowflux.sql;

import org.jspecify.annotations.NullMarked;
