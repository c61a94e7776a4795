/** Makes text from the input safe for a log or a terminal. */
@NullMarked
package io.arrowflux.error.internal;

import org.jspecify.annotations.NullMarked;
