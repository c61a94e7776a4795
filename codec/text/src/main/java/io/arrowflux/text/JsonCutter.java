package io.arrowflux.text;

import org.jspecify.annotations.Nullable;

/**
 * Finds the ends of the outermost values. Around an array of them, it blanks out the brackets and
 * commas.
 */
final class JsonCutter implements Parser.Cutter {
  private boolean begun;
  private boolean inArray;
  private boolean inString;
  private boolean escaped;
  private int depth;

  @Override
  public int lastEnd(byte[] text, int from, int to) {
    int end = 0;
    for (int at = from; at < to; at++) {
      if (inString) {
        at = afterString(text, at, to);
        continue;
      }
      byte next = text[at];
      if (next == '"') {
        inString = true;
      } else if (depth == 0 && isOfOuterArray(next)) {
        text[at] = ' ';
      } else if ((next | 0x20) == '{') { // matches [ too
        depth++;
      } else if ((next | 0x20) == '}' && --depth <= 0) {
        depth = 0;
        end = at + 1;
      } else if (next == '\n' && depth == 0) {
        end = at + 1;
      }
    }
    return end;
  }

  @Override
  public @Nullable String unclosed() {
    return inString ? "a quote" : depth > 0 ? "a bracket" : inArray ? "the array" : null;
  }

  /** The index of the closing quote, or the range's last index if the string goes on. */
  private int afterString(byte[] text, int from, int to) {
    for (int at = from; at < to; at++) {
      if (escaped || text[at] == '\\') {
        escaped = !escaped;
      } else if (text[at] == '"'
          || text[at] == '\n') { // a broken line must not swallow the next ones
        inString = false;
        return at;
      }
    }
    return to - 1;
  }

  private boolean isOfOuterArray(byte next) {
    boolean first = !begun && next > ' ';
    begun |= first;
    if ((first && next == '[') || (inArray && next == ']')) {
      inArray = first;
      return true;
    }
    return next == ',';
  }
}
