package io.arrowflux.text;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.value.Misfit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the records of one CSV file. */
final class CsvParser implements Parser {
  private static final int BLOCK_BYTES = 1 << 20;

  private final char separator;
  private final int headerBytes;
  private final List<CsvColumns.Column> columns;
  private final List<Field> fields;
  private final Schema schema;
  private final Settings settings;
  private final boolean keepsEmptyRows;

  /** Whether the file has a space after each separator, which is then no part of a text. */
  private final boolean padded;

  CsvParser(CsvShape shape, List<CsvColumns.Column> columns, Settings settings) {
    this.columns = columns;
    this.settings = settings;
    separator = shape.separator();
    headerBytes = shape.headerBytes();
    fields = columns.stream().map(CsvColumns.Column::field).filter(Objects::nonNull).toList();
    schema = settings.resultOf(fields);
    var unused = newRows().build(); // fails now if a required column is missing
    CsvRow header = shape.header();
    keepsEmptyRows =
        Objects.requireNonNullElse(settings.keepsEmptyRows, header == null || header.isAllQuoted());
    padded =
        header != null
            && header.fields().size() > 1
            && header.quoted().isEmpty()
            && header.fields().stream().skip(1).allMatch(name -> name.startsWith(" "));
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public int headerBytes() {
    return headerBytes;
  }

  @Override
  public int blockBytes() {
    return BLOCK_BYTES;
  }

  @Override
  public Cutter cutter() {
    return new CsvCutter(separator);
  }

  @Override
  public PendingRows newRows() {
    return new PendingRows(fields, schema);
  }

  @Override
  public int parse(byte[] block, int length, PendingRows rows) {
    return new Appender(rows).readAll(block, length, separator);
  }

  /** Puts one block's fields into their columns. */
  private final class Appender extends CsvFields {
    private final PendingRows rows;
    private final @Nullable LayoutBuilder[] targets = new LayoutBuilder[columns.size()];
    private final Cell.@Nullable Reader[] readers = new Cell.Reader[targets.length];
    private final @Nullable PlainCells[] plain = new PlainCells[targets.length];
    private final boolean[] areText = new boolean[targets.length];

    /** The blank fields at a row's start, held back until the row is known not to be empty. */
    private final List<String> blanks = new ArrayList<>();

    private boolean hasValue;

    Appender(PendingRows rows) {
      this.rows = rows;
      for (int i = 0, read = 0; i < targets.length; i++) {
        CsvColumns.Column column = columns.get(i);
        if (column.field() != null) {
          LayoutBuilder target = rows.columns[read++];
          Cell cell = column.cell();
          targets[i] = target;
          plain[i] =
              cell == null || !settings.nulls.isEmpty() ? null : new PlainCells(cell, target);
          readers[i] =
              cell == null ? JsonValue.readerInto(target, settings) : cell.readerInto(target);
          areText[i] =
              target.field.type() instanceof DataType.Utf8
                  || target.field.type() instanceof DataType.Binary
                  || target.field.type() instanceof DataType.FixedSizeBinary;
        }
      }
    }

    @Override
    void onBytes(byte[] text, int from, int size, boolean quoted) {
      PlainCells cells = count < plain.length && (hasValue || count == 0) ? plain[count] : null;
      if (cells != null && cells.append(text, from, size)) {
        hasValue = true;
      } else {
        super.onBytes(text, from, size, quoted);
      }
    }

    @Override
    void onField(char[] text, int from, int length, boolean quoted) {
      if (!hasValue) {
        if (!quoted && isBlank(text, from, length)) {
          if (count < targets.length) {
            blanks.add(new String(text, from, length));
          }
          return;
        }
        hasValue = true;
        appendBlanks();
      }
      if (count < targets.length) {
        append(count, text, from, length, quoted);
      } else if (!isBlank(text, from, length)) {
        throw new LineFault(
            ArrowException.Kind.MALFORMED,
            line,
            "there are more fields than the %d columns; put quotes around a value that has a '%s', or set withSeparator or withSkippedLines"
                .formatted(targets.length, separator));
      }
    }

    @Override
    void onRecordEnd() {
      if (hasValue && count < targets.length) {
        throw new LineFault(
            ArrowException.Kind.MALFORMED,
            line,
            "there are %d fields, and %d columns".formatted(count, targets.length));
      } else if (hasValue || (keepsEmptyRows && count >= targets.length && targets.length > 0)) {
        appendBlanks();
        rows.endRow();
      }
      hasValue = false;
      blanks.clear();
    }

    private void appendBlanks() {
      for (int i = 0; i < blanks.size(); i++) {
        append(i, blanks.get(i).toCharArray(), 0, blanks.get(i).length(), false);
      }
      blanks.clear();
    }

    private void append(int index, char[] text, int start, int size, boolean quoted) {
      LayoutBuilder target = targets[index];
      Cell.Reader reader = readers[index];
      if (target == null || reader == null) {
        return;
      }
      int skipped = padded && !quoted && size > 0 && text[start] == ' ' ? 1 : 0;
      int from = start + skipped;
      int length = size - skipped;
      try {
        if ((areText[index] ? length == 0 && !quoted : isBlank(text, from, length))
            || (!quoted
                && !settings.nulls.isEmpty()
                && settings.nulls.contains(new String(text, from, length).strip()))) {
          JsonValue.appendNull(target);
        } else {
          reader.read(text, from, length);
        }
      } catch (Misfit misfit) {
        CsvColumns.Column column = columns.get(index);
        String value = new String(text, from, length);
        String advice =
            value.matches("(?i)#?n/?a|null|none|\\\\N|-")
                ? "; if it means null, set withNulls"
                : "";
        throw Cell.misfit(
                line, value, target.field.type(), column.isInferred(), misfit.suffix() + advice)
            .inField(column.name());
      }
    }

    private static boolean isBlank(char[] text, int from, int length) {
      for (int at = from; at < from + length; at++) {
        if (text[at] != ' ' && text[at] != '\t') {
          return false;
        }
      }
      return true;
    }
  }
}
