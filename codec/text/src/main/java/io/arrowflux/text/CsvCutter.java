package io.arrowflux.text;

import io.arrowflux.memory.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Finds the line ends that lie outside quotes. A quote opens only at the start of a field, as in
 * FastCSV.
 */
final class CsvCutter implements Parser.Cutter {

  private static final int TAIL_BYTES = 4 << 10;

  private final byte separator;
  private boolean inQuotes;
  private boolean justClosed;

  /**
   * Whether the last byte was a carriage return that ends a record, and may yet be followed by a
   * line feed.
   */
  private boolean afterReturn;

  CsvCutter(char separator) {
    this.separator = (byte) separator;
  }

  @Override
  public int lastEnd(byte[] text, int from, int to) {
    int settled = quoteThatCannotOpen(text, Math.max(from + 1, to - TAIL_BYTES), to);
    var tail = new CsvCutter((char) separator);
    int end = tail.scan(text, settled, to);
    if (end == 0) {
      return scan(text, from, to);
    }
    inQuotes = tail.inQuotes;
    justClosed = tail.justClosed;
    afterReturn = tail.afterReturn;
    return end;
  }

  /**
   * Finds a single quote that is not at a field's start, or returns {@code to}. Such a quote either
   * closes a field or is plain text. Either way no quote is open after it, so the bytes before it
   * need no scan.
   */
  private int quoteThatCannotOpen(byte[] text, int from, int to) {
    for (int at = nextQuote(text, from, to); at < to - 1; at = nextQuote(text, at + 1, to)) {
      if (text[at - 1] != '"' && text[at + 1] != '"' && !startsField(text, at)) {
        return at;
      }
    }
    return to;
  }

  private int scan(byte[] text, int from, int to) {
    int end = afterReturn && from < to ? from : 0;
    afterReturn &= from == to;
    for (int at = from; at < to; ) {
      int quote = nextQuote(text, at, to);
      if (!inQuotes) {
        end = Math.max(end, lastLineEnd(text, at, quote, to));
      }
      justClosed &= quote == at;
      if (quote < to) {
        boolean opens = !inQuotes && (justClosed || startsField(text, quote));
        justClosed = inQuotes;
        inQuotes = opens;
      }
      at = quote + 1;
    }
    return end;
  }

  @Override
  public @Nullable String unclosed() {
    return inQuotes ? "a quote" : null;
  }

  private int lastLineEnd(byte[] text, int from, int stop, int to) {
    for (int at = stop - 1; at >= from; at--) {
      if (text[at] == '\r' && at == to - 1) {
        afterReturn = true;
      } else if (text[at] == '\n' || text[at] == '\r') {
        return at + 1;
      }
    }
    return 0;
  }

  private boolean startsField(byte[] text, int quote) {
    int before = quote - 1;
    while (before >= 0 && isPadding(text[before], separator)) {
      before--;
    }
    return before < 0 || text[before] == separator || text[before] == '\n' || text[before] == '\r';
  }

  /** What FastCSV trims around quotes. */
  private static boolean isPadding(int character, int separator) {
    return character >= 0
        && character <= ' '
        && character != separator
        && character != '\n'
        && character != '\r';
  }

  /** Eight bytes at a time. */
  private static int nextQuote(byte[] text, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long found = Words.matches(Bytes.longAt(text, at), '"');
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    while (at < to && text[at] != '"') {
      at++;
    }
    return at;
  }
}
