/**
 * Parquet, read page by page and written a row group at a time. Its Thrift structures come from
 * parquet-java.
 */
@NullMarked
package io.arrowflux.parquet;

import org.jspecify.annotations.NullMarked;
