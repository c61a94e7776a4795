/** The command line's released name. The program itself is in {@code io.arrowflux.cli}. */
@NullMarked
package io.arrowflux.examples.cli;

import org.jspecify.annotations.NullMarked;
