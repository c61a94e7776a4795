/** Arrow bodies for Spring WebFlux controllers and WebClient, which the application must bring. */
@NullMarked
package io.arrowflux.transport.spring;

import org.jspecify.annotations.NullMarked;
