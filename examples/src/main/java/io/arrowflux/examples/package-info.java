/** One short program per use. Run one with {@code java -cp arrowflux.jar CLASS ARGUMENTS}. */
@NullMarked
package io.arrowflux.examples;

import org.jspecify.annotations.NullMarked;
