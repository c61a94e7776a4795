package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Offsets;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The union layouts: a type id for each row, and in a dense one an offset into that child. */
public final class UnionLayout extends IndirectLayout {
  private static final int NO_CHILD = -1;

  final Bytes typeIds;

  /** Null in a sparse union. */
  final @Nullable Offsets offsets;

  final List<Layout> children;
  private final int[] childByTypeId;

  UnionLayout(
      DataType type, int length, Bytes typeIds, @Nullable Offsets offsets, List<Layout> children) {
    super(type, length, null);
    this.typeIds = typeIds;
    this.offsets = offsets;
    this.children = children;
    List<Integer> ids = ((DataType.Union) type).typeIds();
    childByTypeId = new int[ids.isEmpty() ? 0 : Collections.max(ids) + 1];
    Arrays.fill(childByTypeId, NO_CHILD);
    for (int child = 0; child < ids.size(); child++) {
      childByTypeId[ids.get(child)] = child;
    }
  }

  static Layout read(DataType type, int length, BufferSource source) {
    boolean dense = ((DataType.Union) type).dense();
    source.skipUnionValidity();
    Bytes typeIds = source.nextNumbers(length, Byte.BYTES, "type ids");
    Offsets offsets =
        dense
            ? new Offsets(source.nextNumbers(length, Integer.BYTES, "offsets"), Integer.BYTES)
            : null;
    List<Layout> children = new ArrayList<>();
    for (Field child : type.children()) {
      children.add(dense ? LayoutKind.read(child, source) : LayoutKind.read(child, length, source));
    }
    var column = new UnionLayout(type, length, typeIds, offsets, children);
    column.checkRows();
    return column;
  }

  private void checkRows() {
    int[] lastRows = new int[children.size()];
    for (int row = 0; row < length; row++) {
      int id = typeIds.getByte(row);
      if (id < 0 || id >= childByTypeId.length || childByTypeId[id] == NO_CHILD) {
        throw ArrowException.Kind.MALFORMED.because(
            "row %d has the type id %d, not one of %s", row, id, ((DataType.Union) type).typeIds());
      }
      int child = childByTypeId[id];
      int at = targetRow(row);
      if (at < lastRows[child] || at >= children.get(child).length) {
        throw ArrowException.Kind.MALFORMED.because(
            "row %d has the offset %d, but its child's offsets have reached %d and stay below %d",
            row, at, lastRows[child], children.get(child).length);
      }
      lastRows[child] = at;
    }
  }

  @Override
  public void write(BufferSink sink) {
    sink.node(length, 0);
    sink.buffer(typeIds);
    int[] firstRows = new int[children.size()];
    List<Layout> own = ownChildren(firstRows);
    if (offsets != null) {
      var rebased = new BytesBuilder();
      for (int row = 0; row < length; row++) {
        rebased.appendInt(offsets.get(row) - firstRows[childIndex(row)]);
      }
      sink.buffer(rebased.snapshot());
    }
    own.forEach(child -> child.write(sink));
  }

  /** The child at a position. */
  public Layout child(int index) {
    return children.get(index);
  }

  /** The position of the child that holds a row's value. */
  public int childIndex(int row) {
    return childByTypeId[typeIds.getByte(Objects.checkIndex(row, length))];
  }

  @Override
  public Layout target(int row) {
    return children.get(childIndex(row));
  }

  @Override
  public int targetRow(int row) {
    return offsets == null ? row : offsets.get(row);
  }

  @Override
  public List<Layout> children() {
    return children;
  }

  @Override
  public Layout withChildren(List<Layout> others) {
    return new UnionLayout(type, length, typeIds, offsets, others);
  }

  @Override
  public Layout slice(int from, int count, @Nullable Bitmap slicedValidity) {
    Bytes ids = typeIds.slice(from, count);
    return offsets == null
        ? new UnionLayout(
            type,
            count,
            ids,
            null,
            children.stream().map(child -> child.slice(from, count)).toList())
        : new UnionLayout(type, count, ids, offsets.slice(from, count), children);
  }

  @Override
  boolean hasLeasedBuffer() {
    return typeIds.isLeased() || (offsets != null && offsets.bytes().isLeased());
  }

  @Override
  long valueBytes() {
    long own = length + (offsets == null ? 0L : offsets.bytes().length());
    return own + ownChildren(new int[children.size()]).stream().mapToLong(Layout::ownBytes).sum();
  }

  @Override
  void appendValueKey(int row, BytesBuilder key) {
    key.appendByte(childIndex(row));
    super.appendValueKey(row, key);
  }

  /** The part of each child that these rows use. Fills in where each part starts. */
  private List<Layout> ownChildren(int[] firstRows) {
    if (offsets == null) {
      return children;
    }
    int[] ends = new int[children.size()];
    for (int row = 0; row < length; row++) {
      int child = childIndex(row);
      if (ends[child] == 0) {
        firstRows[child] = offsets.get(row);
      }
      ends[child] = offsets.get(row) + 1;
    }
    return IntStream.range(0, ends.length)
        .mapToObj(i -> children.get(i).slice(firstRows[i], ends[i] - firstRows[i]))
        .toList();
  }
}
