/** Arrow streams as the bodies of HTTP requests and responses. */
@NullMarked
package io.arrowflux.transport.http;

import org.jspecify.annotations.NullMarked;
