/** Arrow's media types, and the choice of format and compression from an Accept header. */
@NullMarked
package io.arrowflux.transport.media;

import org.jspecify.annotations.NullMarked;
