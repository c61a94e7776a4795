/** Sets up Arrow bodies, their limits and their metrics in a Spring Boot application. */
@NullMarked
package io.arrowflux.boot;

import org.jspecify.annotations.NullMarked;
