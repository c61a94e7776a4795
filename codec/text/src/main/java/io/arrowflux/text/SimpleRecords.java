package io.arrowflux.text;

import io.arrowflux.memory.Bytes;
import java.util.Arrays;

/**
 * A fast path that splits records by jumping from separator to separator. It stops at the first
 * record that needs FastCSV: one with a quote or a line break within a field, or with spaces around
 * quotes.
 */
final class SimpleRecords {
  private final byte[] text;
  private final int length;
  private final byte separator;
  private final CsvFields out;

  /** For each field of the record: its start, its end, and 1 if it is quoted. */
  private int[] fields = new int[48];

  /**
   * A bit for each separator, quote and line end yet to come among the 64 bytes from {@code base}.
   */
  private long marks;

  private int base = -Long.SIZE;

  SimpleRecords(byte[] text, int length, char separator, CsvFields out) {
    this.text = text;
    this.length = length;
    this.separator = (byte) separator;
    this.out = out;
  }

  /** Returns how many bytes it has read. */
  int read() {
    int start = 0;
    for (int next = readRecord(start); next >= 0; next = readRecord(start)) {
      start = next;
    }
    return start;
  }

  /** Returns where the next record starts, or -1 if this one is not simple, or has no line end. */
  private int readRecord(int first) {
    int used = 0;
    int end = first - 1;
    do {
      int start = end + 1;
      end = nextMark();
      int quoted = end == start && end < length && text[end] == '"' ? 1 : 0;
      if (quoted == 1) {
        int closing = nextMark();
        while (closing < length && text[closing] == separator) {
          closing = nextMark();
        }
        end = nextMark();
        if (end != closing + 1 || text[closing] != '"') {
          return -1;
        }
      }
      if (end == length || text[end] == '"') {
        return -1;
      }
      fields = used == fields.length ? Arrays.copyOf(fields, 2 * used) : fields;
      fields[used++] = start + quoted;
      fields[used++] = end - quoted;
      fields[used++] = quoted;
    } while (text[end] == separator);
    emit(used);
    return 1 + (text[end] == '\r' && end + 1 < length && text[end + 1] == '\n' ? nextMark() : end);
  }

  private void emit(int used) {
    out.count = 0;
    for (int at = 0; at < used; at += 3, out.count++) {
      out.onBytes(text, fields[at], fields[at + 1] - fields[at], fields[at + 2] == 1);
    }
    out.onRecordEnd();
    out.line++;
  }

  /** The index of the next separator, quote or line end; {@code length} if there is none. */
  private int nextMark() {
    while (marks == 0) {
      if (base + Long.SIZE >= length) {
        return length;
      }
      base += Long.SIZE;
      marks =
          base + Long.SIZE <= length
              ? marksIn(text, base)
              : marksIn(Arrays.copyOfRange(text, base, base + Long.SIZE), 0)
                  & ((1L << (length - base)) - 1);
    }
    int at = base + Long.numberOfTrailingZeros(marks);
    marks &= marks - 1;
    return at;
  }

  private long marksIn(byte[] bytes, int from) {
    long found = 0;
    for (int at = 0; at < Long.SIZE; at += Long.BYTES) {
      long word = Bytes.longAt(bytes, from + at);
      found |= Words.packed(Words.matches(word, separator, '"', '\n', '\r')) << at;
    }
    return found;
  }
}
