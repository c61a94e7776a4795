/** Arrow streams over plain TCP or TLS, with nothing around them. */
@NullMarked
package io.arrowflux.transport.tcp;

import org.jspecify.annotations.NullMarked;
