package io.arrowflux.column;

import io.arrowflux.column.internal.BufferSink;
import io.arrowflux.column.internal.BufferSource;
import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A column of structs: a validity bitmap, and one child column per field. What a child holds in a
 * row where the struct is null means nothing.
 */
public final class StructColumn extends Column {
  final List<Column> children;

  StructColumn(DataType type, int length, @Nullable Bitmap validity, List<Column> children) {
    super(type, length, validity);
    this.children = children;
  }

  static Column read(DataType type, int length, BufferSource source) {
    Bitmap validity = source.nextValidity(length);
    List<Column> children = new ArrayList<>();
    for (Field child : type.children()) {
      children.add(Layout.read(child, length, source));
    }
    return new StructColumn(type, length, validity, children);
  }

  @Override
  void write(BufferSink sink) {
    writeNodeAndValidity(sink);
    children.forEach(child -> child.write(sink));
  }

  /** The values of the field at a position. */
  public Column child(int index) {
    return children.get(index);
  }

  /**
   * The values of the field with a name.
   *
   * @throws ArrowException if no field or several have that name
   */
  public Column child(String name) {
    return child(Schema.of(type.children()).indexOf(name));
  }

  @Override
  Object value(int row) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < children.size(); i++) {
      values.put(type.children().get(i).name(), children.get(i).get(row));
    }
    return Collections.unmodifiableMap(values);
  }

  @Override
  Column slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new StructColumn(
        type,
        count,
        slicedValidity,
        children.stream().map(child -> child.slice(from, count)).toList());
  }

  @Override
  int repeatsUntil(int row) {
    int end = validity == null ? length : row + 1;
    for (Column child : children) {
      end = Math.min(end, child.repeatsUntil(row));
    }
    return end;
  }

  @Override
  long valueBytes() {
    return children.stream().mapToLong(Column::byteSize).sum();
  }

  @Override
  void appendValueKey(int row, BytesBuilder key) {
    children.forEach(child -> child.appendKey(row, key));
  }

  static final class Builder extends ColumnBuilder {
    private final List<ColumnBuilder> children;
    private final Set<String> names;

    Builder(Field field) {
      super(field);
      children = field.type().children().stream().map(Layout::builder).toList();
      names = field.type().children().stream().map(Field::name).collect(Collectors.toSet());
    }

    @Override
    public ColumnBuilder child(int index) {
      return children.get(index);
    }

    @Override
    public ColumnBuilder endValue() {
      requireChildLengths(length() + 1L);
      return countValue();
    }

    @Override
    void addValue(Object value) {
      if (value instanceof Map<?, ?> byName) {
        if (!names.containsAll(byName.keySet())) {
          throw cannotHold("a map with the keys " + byName.keySet(), "");
        }
        children.forEach(child -> appendTo(child, byName.get(child.field.name())));
      } else if (value instanceof List<?> byPosition) {
        if (byPosition.size() != children.size()) {
          throw cannotHold(byPosition.size() + " values", "");
        }
        for (int i = 0; i < children.size(); i++) {
          appendTo(children.get(i), byPosition.get(i));
        }
      } else {
        throw cannotHold(value);
      }
      endValue();
    }

    @Override
    void addEmptySlot() {
      children.forEach(ColumnBuilder::addFiller);
    }

    @Override
    void copySlots(Column source, int from, int to) {
      for (int i = 0; i < children.size(); i++) {
        children.get(i).copy(((StructColumn) source).child(i), from, to);
      }
    }

    @Override
    void reserveSlots(int rows) {
      children.forEach(child -> child.reserve(rows));
    }

    @Override
    void truncateSlots(int rows) {
      children.forEach(child -> child.truncate(rows));
    }

    @Override
    Column build(Finish finish) {
      requireChildLengths(length());
      return new StructColumn(
          field.type(),
          length(),
          buildValidity(finish),
          children.stream().map(child -> child.build(finish)).toList());
    }

    private void requireChildLengths(long expected) {
      for (ColumnBuilder child : children) {
        requireLength(child, expected);
      }
    }
  }
}
