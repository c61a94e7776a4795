/** Finds the properties of records, beans and Kotlin classes. Knows nothing of Arrow. */
@NullMarked
package io.arrowflux.rows.reflect;

import org.jspecify.annotations.NullMarked;
