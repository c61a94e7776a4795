/** Types and evaluates expressions over columns, a whole column at a time. */
@NullMarked
package io.arrowflux.expression;

import org.jspecify.annotations.NullMarked;
