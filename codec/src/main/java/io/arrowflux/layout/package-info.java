/**
 * One column's validity, buffers and children: how each layout is read, checked, sliced, written
 * and built.
 */
@NullMarked
package io.arrowflux.layout;

import org.jspecify.annotations.NullMarked;
