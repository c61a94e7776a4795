/** Arrow bodies for Spring WebFlux, WebClient and Spring MVC, which the application must bring. */
@NullMarked
package io.arrowflux.transport.spring;

import org.jspecify.annotations.NullMarked;
