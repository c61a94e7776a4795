/** Schemas, fields and types: immutable descriptions of what batches hold. */
@NullMarked
package io.arrowflux.schema;

import org.jspecify.annotations.NullMarked;
