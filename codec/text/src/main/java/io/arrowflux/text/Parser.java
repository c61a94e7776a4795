package io.arrowflux.text;

import io.arrowflux.schema.Schema;
import org.jspecify.annotations.Nullable;

/** Reads one input's records, once its sample has shown how. */
interface Parser {
  /**
   * Finds where records end. It sees each byte once, in order, and may overwrite bytes that lie
   * between records.
   */
  interface Cutter {
    /**
     * The end of the last record that ends within a range, or 0 if none does. The array starts with
     * a record, and the range goes on from the last one.
     */
    int lastEnd(byte[] text, int from, int to);

    /** What is still open at the end of the input, or null. */
    @Nullable String unclosed();
  }

  Schema schema();

  /** How many bytes come before the first record. */
  int headerBytes();

  /** At most this much text becomes one batch. */
  int blockBytes();

  Cutter cutter();

  /** Builders for one block's values. Any thread may ask. */
  PendingRows newRows();

  /**
   * Adds the records in valid UTF-8, and returns how many line ends it has passed. Any thread may
   * call it.
   *
   * @throws LineFault for the first that is at fault
   */
  int parse(byte[] block, int length, PendingRows rows);
}
