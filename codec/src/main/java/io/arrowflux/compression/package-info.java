/** Internal: the two codecs that Arrow allows for buffers, LZ4 frame and ZSTD. */
@NullMarked
package io.arrowflux.compression;

import org.jspecify.annotations.NullMarked;
