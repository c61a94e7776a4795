/** The one exception that bad data raises. */
@NullMarked
package io.arrowflux.error;

import org.jspecify.annotations.NullMarked;
