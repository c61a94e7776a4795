package io.arrowflux.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.column.internal.BufferSink;
import io.arrowflux.column.internal.BufferSource;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.memory.Offsets;
import io.arrowflux.memory.OffsetsBuilder;
import io.arrowflux.memory.Utf8;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The variable-size layout for text and bytes: validity, offsets, and the values end to end. */
final class BinaryColumn extends Column {
  final Offsets offsets;
  final Bytes data;

  BinaryColumn(DataType type, int length, @Nullable Bitmap validity, Offsets offsets, Bytes data) {
    super(type, length, validity);
    this.offsets = offsets;
    this.data = data;
  }

  private static int offsetWidth(DataType type) {
    DataType.Storage storage =
        type instanceof DataType.Utf8 text ? text.storage() : ((DataType.Binary) type).storage();
    return storage == DataType.Storage.LARGE_OFFSETS ? Long.BYTES : Integer.BYTES;
  }

  static Column read(DataType type, int length, BufferSource source) {
    Bitmap validity = source.nextValidity(length);
    Offsets offsets = source.nextOffsets(length, offsetWidth(type));
    Bytes data = source.nextBuffer();
    offsets.check(length, data.length(), "bytes of data");
    return new BinaryColumn(type, length, validity, offsets, data);
  }

  @Override
  void checkValues() {
    if (!ByteStrings.isText(type) || Utf8.isAscii(data, offsets.get(0), offsets.get(length))) {
      return;
    }
    for (int row = 0; row < length; row++) {
      if (isValid(row) && !Utf8.isValid(data, offsets.get(row), offsets.get(row + 1))) {
        throw ByteStrings.notUtf8(row);
      }
    }
  }

  @Override
  void write(BufferSink sink) {
    writeNodeAndValidity(sink);
    sink.buffer(offsets.rebased(length));
    sink.buffer(dataOf(0, length));
  }

  @Override
  public byte @Nullable [] getBytes(int row) {
    if (isNull(row)) {
      return null;
    }
    int start = offsets.get(row);
    return data.toArray(start, offsets.get(row + 1) - start);
  }

  @Override
  @Nullable String text(int row) {
    if (isNull(row) || !ByteStrings.isText(type)) {
      return super.text(row);
    }
    int start = offsets.get(row);
    return data.getString(start, offsets.get(row + 1) - start);
  }

  @Override
  Bytes bytesOf(int row) {
    return dataOf(row, row + 1);
  }

  @Override
  Object value(int row) {
    int start = offsets.get(row);
    return ByteStrings.natural(type, data, start, offsets.get(row + 1) - start);
  }

  @Override
  Column slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new BinaryColumn(type, count, slicedValidity, offsets.slice(from, count + 1), data);
  }

  @Override
  long valueBytes() {
    return (long) length * offsets.width() + offsets.get(length) - offsets.get(0);
  }

  @Override
  void appendValueKey(int row, BytesBuilder key) {
    ByteStrings.appendKey(bytesOf(row), key);
  }

  @Override
  boolean hasSameBuffers(Column other) {
    var that = (BinaryColumn) other;
    return offsets.bytes().hasSameContent(that.offsets.bytes())
        && dataOf(0, length).hasSameContent(that.dataOf(0, length));
  }

  private Bytes dataOf(int from, int to) {
    return data.slice(offsets.get(from), offsets.get(to) - offsets.get(from));
  }

  static final class Builder extends ColumnBuilder {
    /** How far the first values are trusted to tell the size of all. */
    private static final int MOST_GROWTH = 16;

    private final OffsetsBuilder offsets;
    private final boolean holdsText;
    final BytesBuilder data = new BytesBuilder();

    Builder(Field field) {
      super(field);
      offsets = new OffsetsBuilder(offsetWidth(field.type()));
      holdsText = ByteStrings.isText(field.type());
    }

    @Override
    public ColumnBuilder appendString(@Nullable String text) {
      if (text == null || !holdsText) {
        return append(text);
      }
      makeRoom(text.length(), 1);
      if (!data.appendAscii(text)) {
        return append(text);
      }
      offsets.append(text.length());
      return countValue();
    }

    /** Joined, texts are encoded with a few wide instructions instead of a loop for each. */
    void appendTexts(@Nullable String[] texts, int chars) {
      var joined = new StringBuilder(chars);
      int[] ends = new int[texts.length];
      boolean nulls = false;
      for (int i = 0; i < texts.length; i++) {
        String text = texts[i];
        nulls |= text == null;
        ends[i] = data.length() + joined.append(text == null ? "" : text).length();
      }
      byte[] bytes = joined.toString().getBytes(UTF_8);
      if (bytes.length > joined.length()) {
        Stream.of(texts).forEach(this::appendString);
        return;
      }
      makeRoom(bytes.length, texts.length);
      data.append(Bytes.of(bytes));
      if (nulls) {
        for (int i = 0; i < texts.length; i++) {
          if (texts[i] == null) {
            appendNull();
          } else {
            offsets.append(ends[i] - offsets.end());
            countValue();
          }
        }
      } else {
        offsets.appendEnds(ends);
        countValues(texts.length);
      }
    }

    @Override
    void addValue(Object value) {
      add(ByteStrings.bytesFor(this, value));
    }

    @Override
    void addBytes(Bytes value) {
      add(ByteStrings.checked(this, value));
    }

    private void add(Bytes value) {
      makeRoom(value.length(), 1);
      data.append(value);
      offsets.append(value.length());
      countValue();
    }

    /** Grows at once to what the reserved rows will take, if they are like those so far. */
    private void makeRoom(int size, int rows) {
      if (size > data.capacity() - data.length()) {
        long needed = (long) data.length() + size;
        double growth = Math.min(MOST_GROWTH, 1.1 * reservedRows() / ((long) length() + rows));
        long likely = Math.min(Bytes.MAX_LENGTH, (long) (growth * needed));
        data.reserve(Math.max(needed, likely) - data.length());
      }
    }

    @Override
    void addEmptySlot() {
      offsets.append(0);
    }

    @Override
    void copySlots(Column source, int from, int to) {
      var column = (BinaryColumn) source;
      int start = column.offsets.get(from);
      data.append(column.data, start, column.offsets.get(to) - start);
      offsets.append(column.offsets, from, to);
    }

    @Override
    void reserveSlots(int rows) {
      offsets.reserve(rows);
    }

    @Override
    void truncateSlots(int rows) {
      offsets.truncate(rows);
      data.truncate(offsets.end());
    }

    @Override
    Column build(Finish finish) {
      return new BinaryColumn(
          field.type(), length(), buildValidity(finish), offsets.build(finish), data.build(finish));
    }
  }
}
