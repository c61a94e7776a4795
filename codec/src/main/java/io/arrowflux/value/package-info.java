/** The one place where a number, a time or a text becomes another: exactly, or with an error. */
@NullMarked
package io.arrowflux.value;

import org.jspecify.annotations.NullMarked;
