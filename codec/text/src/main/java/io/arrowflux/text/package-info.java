/** CSV and JSON lines. Input is cut into blocks of whole records, which are parsed in parallel. */
@NullMarked
package io.arrowflux.text;

import org.jspecify.annotations.NullMarked;
