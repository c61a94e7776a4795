package io.arrowflux.column;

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
    ByteStrings.appendKey(dataOf(row, row + 1), key);
  }

  private Bytes dataOf(int from, int to) {
    return data.slice(offsets.get(from), offsets.get(to) - offsets.get(from));
  }

  static final class Builder extends ColumnBuilder {
    private final OffsetsBuilder offsets;
    private final BytesBuilder data = new BytesBuilder();

    Builder(Field field) {
      super(field);
      offsets = new OffsetsBuilder(offsetWidth(field.type()));
    }

    @Override
    void addValue(Object value) {
      Bytes bytes = ByteStrings.bytesFor(this, value);
      data.append(bytes);
      offsets.append(bytes.length());
      countValue();
    }

    @Override
    void addEmptySlot() {
      offsets.append(0);
    }

    @Override
    void copySlots(Column source, int from, int to) {
      var column = (BinaryColumn) source;
      data.append(column.dataOf(from, to));
      offsets.append(column.offsets, from, to);
    }

    @Override
    Column build(Finish finish) {
      return new BinaryColumn(
          field.type(), length(), buildValidity(finish), offsets.build(finish), data.build(finish));
    }
  }
}
