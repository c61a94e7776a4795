package io.arrowflux.text;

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
    for (int at = 0; at < length; at++) {
      lines += text[at] <= '\r' && endsLine(text, at) ? 1 : 0;
    }
    return lines;
  }

  private static boolean endsLine(byte[] text, int at) {
    return text[at] == '\n'
        || (text[at] == '\r' && (at + 1 == text.length || text[at + 1] != '\n'));
  }
}
