/** Metrics through Micrometer, which the application must bring. */
@NullMarked
package io.arrowflux.transport.micrometer;

import org.jspecify.annotations.NullMarked;
