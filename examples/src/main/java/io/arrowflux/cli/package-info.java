/** The {@code arrowflux} command line: a thin shell over the public API. Start at {@code Main}. */
@NullMarked
package io.arrowflux.cli;

import org.jspecify.annotations.NullMarked;
