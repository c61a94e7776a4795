/** Internal: the buffers that columns are made of, each with the builder that grows it. */
@NullMarked
package io.arrowflux.memory;

import org.jspecify.annotations.NullMarked;
