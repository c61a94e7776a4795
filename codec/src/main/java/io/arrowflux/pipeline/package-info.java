/** Internal: the operators between a decoder and an encoder, which regroup and share batches. */
@NullMarked
package io.arrowflux.pipeline;

import org.jspecify.annotations.NullMarked;
