package io.arrowflux.parquet;

import io.arrowflux.ipc.Compression;
import io.arrowflux.schema.TimeUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@link Parquet}. They change only in a fresh copy, before the format that holds it
 * is returned.
 */
final class Settings implements Cloneable {
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  Compression compression = Compression.ZSTD;
  long rowGroupBytes = Math.min(64 << 20, HEAP / 16);
  int rowGroupRows = 1 << 20;
  @Nullable List<String> columns;
  int batchRows = 1 << 16;
  @Nullable TimeUnit int96Unit;
  int maxFooterBytes = (int) Math.min(64 << 20, HEAP / 64);
  int maxBytes = (int) Math.min(1 << 30, HEAP / 4);
  int maxNestingDepth = 64;

  @Override
  protected Settings clone() {
    try {
      return (Settings) super.clone();
    } catch (CloneNotSupportedException impossible) {
      throw new AssertionError(impossible);
    }
  }
}
