/** CSV and JSON lines. Input is cut into blocks of whole records, which are parsed side by side. */
@NullMarked
package io.arrowflux.text;

import org.jspecify.annotations.NullMarked;
