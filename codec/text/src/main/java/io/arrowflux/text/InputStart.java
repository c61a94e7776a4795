package io.arrowflux.text;

import io.arrowflux.memory.Bytes;

/**
 * The start of an input, in valid UTF-8 and without a byte-order mark.
 *
 * @param whole whether nothing readable follows
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record InputStart(byte[] bytes, boolean whole) {
  /** Where the line of this number starts, counted from 1; the end, if there is none. */
  int startOfLine(long line) {
    int at = 0;
    for (long seen = 1; seen < line && at < bytes.length; at++) {
      seen += endsLine(bytes, at) ? 1 : 0;
    }
    return at;
  }

  static int linesIn(byte[] text, int length) {
    int lines = 0;
    int at = 0;
    for (; at + Long.BYTES < length; at += Long.BYTES) {
      long word = Bytes.longAt(text, at);
      long loneReturns =
          Words.matches(word, '\r') & ~Words.matches(Bytes.longAt(text, at + 1), '\n');
      lines += Long.bitCount(Words.matches(word, '\n') | loneReturns);
    }
    for (; at < length; at++) {
      lines += endsLine(text, at) ? 1 : 0;
    }
    return lines;
  }

  private static boolean endsLine(byte[] text, int at) {
    return text[at] == '\n'
        || (text[at] == '\r' && (at + 1 == text.length || text[at + 1] != '\n'));
  }
}
