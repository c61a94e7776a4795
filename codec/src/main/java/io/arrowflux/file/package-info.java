/**
 * Internal: reading and writing paths, with every blocking call on the bounded elastic scheduler.
 */
@NullMarked
package io.arrowflux.file;

import org.jspecify.annotations.NullMarked;
