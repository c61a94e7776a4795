package io.arrowflux.column;

import io.arrowflux.column.internal.BufferSink;
import io.arrowflux.column.internal.BufferSource;
import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Finish;
import io.arrowflux.memory.Offsets;
import io.arrowflux.memory.OffsetsBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The list layout, which maps use too: validity, offsets, and the elements end to end. */
final class OffsetListColumn extends ListColumn {
  final Offsets offsets;

  OffsetListColumn(
      DataType type, int length, @Nullable Bitmap validity, Offsets offsets, Column elements) {
    super(type, length, validity, elements);
    this.offsets = offsets;
  }

  private static int offsetWidth(DataType type) {
    return type instanceof DataType.ListOf list && list.large() ? Long.BYTES : Integer.BYTES;
  }

  static Column read(DataType type, int length, BufferSource source) {
    Bitmap validity = source.nextValidity(length);
    Offsets offsets = source.nextOffsets(length, offsetWidth(type));
    Column elements = Layout.read(elementField(type), source);
    offsets.check(length, elements.length, "elements");
    return new OffsetListColumn(type, length, validity, offsets, elements);
  }

  @Override
  void checkValues() {
    if (type instanceof DataType.MapOf
        && (elements.invalidCount() > 0 || entryPart(0).invalidCount() > 0)) {
      throw ArrowException.Kind.MALFORMED.because("a map has a null key");
    }
  }

  @Override
  void write(BufferSink sink) {
    writeNodeAndValidity(sink);
    sink.buffer(offsets.rebased(length));
    ownElements().write(sink);
  }

  @Override
  int slotStart(int row) {
    return offsets.get(row);
  }

  @Override
  int slotSize(int row) {
    return offsets.get(row + 1) - offsets.get(row);
  }

  @Override
  Object value(int row) {
    if (!(type instanceof DataType.MapOf)) {
      return super.value(row);
    }
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int entry = offsets.get(row); entry < offsets.get(row + 1); entry++) {
      map.put(entryPart(0).get(entry), entryPart(1).get(entry));
    }
    return Collections.unmodifiableMap(map);
  }

  @Override
  Column slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new OffsetListColumn(
        type, count, slicedValidity, offsets.slice(from, count + 1), elements);
  }

  @Override
  long valueBytes() {
    return (long) length * offsets.width() + ownElements().byteSize();
  }

  Column ownElements() {
    return elements.slice(offsets.get(0), offsets.get(length) - offsets.get(0));
  }

  private Column entryPart(int index) {
    return ((StructColumn) elements).child(index);
  }

  static final class Builder extends ListBuilder {
    private final OffsetsBuilder offsets;

    Builder(Field field) {
      super(field);
      offsets = new OffsetsBuilder(offsetWidth(field.type()));
    }

    @Override
    void addElements(Object value) {
      if (field.type() instanceof DataType.MapOf && value instanceof Map<?, ?> map) {
        map.forEach((key, mapped) -> appendTo(elements, Arrays.asList(key, mapped)));
      } else {
        super.addElements(value);
      }
    }

    @Override
    void addSlot(int size) {
      offsets.append(size);
    }

    @Override
    void copyLists(ListColumn source, int from, int to) {
      Offsets sourceOffsets = ((OffsetListColumn) source).offsets;
      offsets.append(sourceOffsets, from, to);
      elements.copy(source.elements, sourceOffsets.get(from), sourceOffsets.get(to));
    }

    @Override
    void reserveSlots(int rows) {
      offsets.reserve(rows);
    }

    @Override
    int truncateLists(int rows, int settledElements) {
      offsets.truncate(rows);
      return offsets.end();
    }

    @Override
    Column build(@Nullable Bitmap validity, Column builtElements, Finish finish) {
      return new OffsetListColumn(
          field.type(), length(), validity, offsets.build(finish), builtElements);
    }
  }
}
