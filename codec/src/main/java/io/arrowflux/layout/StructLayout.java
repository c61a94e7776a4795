package io.arrowflux.layout;

import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The struct layout: validity, and a child for each field. Under a null, children mean nothing. */
public final class StructLayout extends Layout {
  public final List<Layout> children;

  public StructLayout(DataType type, int length, @Nullable Bitmap validity, List<Layout> children) {
    super(type, length, validity);
    this.children = children;
  }

  static Layout read(DataType type, int length, BufferSource source) {
    Bitmap validity = source.nextValidity(length);
    List<Layout> children = new ArrayList<>();
    for (Field child : type.children()) {
      children.add(LayoutKind.read(child, length, source));
    }
    return new StructLayout(type, length, validity, children);
  }

  @Override
  public void write(BufferSink sink) {
    writeNodeAndValidity(sink);
    children.forEach(child -> child.write(sink));
  }

  /** The values of the field at a position. */
  public Layout child(int index) {
    return children.get(index);
  }

  @Override
  public List<Layout> children() {
    return children;
  }

  @Override
  public Layout withChildren(List<Layout> others) {
    return new StructLayout(type, length, validity, others);
  }

  @Override
  public Layout slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new StructLayout(
        type,
        count,
        slicedValidity,
        children.stream().map(child -> child.slice(from, count)).toList());
  }

  @Override
  public int repeatsUntil(int row) {
    int end = validity == null ? length : row + 1;
    for (Layout child : children) {
      end = Math.min(end, child.repeatsUntil(row));
    }
    return end;
  }

  @Override
  long valueBytes() {
    return children.stream().mapToLong(Layout::ownBytes).sum();
  }

  @Override
  void appendValueKey(int row, BytesBuilder key) {
    children.forEach(child -> child.appendKey(row, key));
  }

  public static final class Builder extends LayoutBuilder {
    private final List<LayoutBuilder> children;

    Builder(Field field) {
      super(field);
      children = field.type().children().stream().map(LayoutKind::builder).toList();
    }

    @Override
    public LayoutBuilder child(int index) {
      return children.get(index);
    }

    @Override
    public LayoutBuilder endValue() {
      requireChildLengths(length() + 1L);
      return countValue();
    }

    @Override
    void addEmptySlot() {
      children.forEach(LayoutBuilder::addFiller);
    }

    @Override
    void copySlots(Layout source, int from, int to) {
      for (int i = 0; i < children.size(); i++) {
        children.get(i).copy(((StructLayout) source).child(i), from, to);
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
    public Layout build(Finish finish) {
      requireChildLengths(length());
      return new StructLayout(
          field.type(),
          length(),
          buildValidity(finish),
          children.stream().map(child -> child.build(finish)).toList());
    }

    private void requireChildLengths(long expected) {
      for (LayoutBuilder child : children) {
        requireLength(child, expected);
      }
    }
  }
}
