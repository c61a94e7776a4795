/** A FlatBuffer builder and a bounds-checked reader. Neither knows anything of Arrow. */
@NullMarked
package io.arrowflux.flatbuf;

import org.jspecify.annotations.NullMarked;
