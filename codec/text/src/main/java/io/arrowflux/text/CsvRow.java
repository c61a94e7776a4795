package io.arrowflux.text;

import io.arrowflux.value.Kind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A record of the sample, as text.
 *
 * @param quoted which fields stood in quotes
 */
record CsvRow(long line, List<String> fields, BitSet quoted) {
  /**
   * The whole records from a byte on, up to the first that is at fault. Their lines count from
   * {@code firstLine}.
   */
  static List<CsvRow> allIn(
      InputStart sample,
      int from,
      long firstLine,
      int mostBytes,
      char separator,
      Settings settings) {
    int to = (int) Math.min(sample.bytes().length, (long) from + mostBytes);
    byte[] text = Arrays.copyOfRange(sample.bytes(), from, to);
    var cutter = new CsvCutter(separator);
    int cut = cutter.lastEnd(text, 0, text.length);
    int length =
        sample.whole() && to == sample.bytes().length && cutter.unclosed() == null
            ? text.length
            : cut;
    List<CsvRow> rows = new ArrayList<>();
    var reader =
        new CsvFields() {
          private final List<String> fields = new ArrayList<>();
          private BitSet quoted = new BitSet();

          @Override
          void onField(char[] chars, int start, int size, boolean inQuotes) {
            add(new String(chars, start, size), inQuotes);
          }

          @Override
          void onBytes(byte[] bytes, int start, int size, boolean inQuotes) {
            add(new String(bytes, start, size, StandardCharsets.UTF_8), inQuotes);
          }

          private void add(String field, boolean inQuotes) {
            // One extra field is kept, which is enough to show that there are too many.
            if (count <= settings.maxColumns) {
              fields.add(field);
              if (inQuotes) {
                quoted.set(count);
              }
            }
          }

          @Override
          void onRecordEnd() {
            rows.add(new CsvRow(firstLine - 1 + line, List.copyOf(fields), quoted));
            fields.clear();
            quoted = new BitSet();
          }
        };
    try {
      reader.readAll(text, length, separator);
    } catch (LineFault fault) {
      if (rows.stream().allMatch(CsvRow::isBlank)) {
        throw fault;
      }
    }
    return rows;
  }

  /** A field without the spaces around it; empty if the row has none there. */
  String stripped(int index) {
    return index < fields.size() ? fields.get(index).strip() : "";
  }

  /** How many fields there are up to the last that has a value. */
  int usedWidth() {
    int width = fields.size();
    while (width > 0 && stripped(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }

  boolean isBlank() {
    return usedWidth() == 0 && quoted.isEmpty();
  }

  /** The line on which it ends, since quoted fields may hold line breaks. */
  long lastLine() {
    return line + fields.stream().mapToLong(field -> (field + " ").lines().count() - 1).sum();
  }

  boolean isAllQuoted() {
    return quoted.cardinality() == fields.size();
  }

  Kind kindAt(int index) {
    return kindOf(List.of(this), index);
  }

  /** Whether it has no number, date or boolean, and so could be a header. */
  boolean isAllText() {
    return IntStream.range(0, fields.size()).allMatch(index -> kindAt(index) == Kind.TEXT);
  }

  static Kind kindOf(List<CsvRow> rows, int index) {
    return new Inference.Seen(
            rows.stream().map(row -> row.stripped(index)).filter(text -> !text.isEmpty()).toList())
        .kind();
  }
}
