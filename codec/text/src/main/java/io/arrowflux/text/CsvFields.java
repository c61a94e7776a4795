package io.arrowflux.text;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import io.arrowflux.error.ArrowException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;

/** Splits a text into fields, and gets a callback with the place of each field. */
abstract class CsvFields extends CsvCallbackHandler<Void> {
  /** The line of the record that is being read, counted from 1. */
  long line = 1;

  /** How many fields the record has had so far. */
  int count;

  private long linesBefore;

  abstract void onField(char[] text, int from, int length, boolean quoted);

  /** A field that has not been decoded. */
  void onBytes(byte[] text, int from, int size, boolean quoted) {
    char[] field = new String(text, from, size, StandardCharsets.UTF_8).toCharArray();
    onField(field, 0, field.length, quoted);
  }

  abstract void onRecordEnd();

  /**
   * Returns how many line ends it has passed. Throws a {@link LineFault} for the first record that
   * is at fault.
   */
  final int readAll(byte[] text, int length, char separator) {
    int read = new SimpleRecords(text, length, separator, this).read();
    linesBefore = line - 1;
    if (read == length) {
      return (int) linesBefore;
    }
    byte[] rest = Arrays.copyOfRange(text, read, length);
    readRest(new String(rest, StandardCharsets.UTF_8), separator);
    return (int) linesBefore + InputStart.linesIn(rest, rest.length);
  }

  private void readRest(String text, char separator) {
    try {
      CsvReader.builder()
          .fieldSeparator(separator)
          .skipEmptyLines(false)
          .allowExtraFields(true)
          .allowMissingFields(true)
          .maxBufferSize(text.length() + (16 << 10))
          .trimWhitespacesAroundQuotes(true)
          .build(this, text)
          .forEach(none -> {});
    } catch (CsvParseException e) {
      if (e.getCause() instanceof LineFault fault) {
        throw fault;
      } else if (e.getCause() != null && !(e.getCause() instanceof CsvParseException)) {
        throw Exceptions.propagate(e.getCause());
      }
      throw new LineFault(
          ArrowException.Kind.MALFORMED,
          line,
          "a field goes on after its closing quote; write a quote within quotes as two, or set withSeparator");
    }
  }

  @Override
  protected final RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected final int getFieldCount() {
    return count;
  }

  @Override
  protected final void beginRecord(long startingLine) {
    line = linesBefore + startingLine;
    count = 0;
  }

  @Override
  protected final void addField(char[] text, int from, int length, boolean quoted) {
    onField(text, from, length, quoted);
    count++;
  }

  @Override
  protected final void setComment(char[] text, int from, int length) {
    throw new IllegalStateException("comments are turned off");
  }

  @Override
  protected final void setEmpty() {
    addField(new char[0], 0, 0, false);
  }

  @Override
  protected final @Nullable Void buildRecord() {
    onRecordEnd();
    return null;
  }
}
