package io.arrowflux.layout;

import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.memory.Offsets;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds a sparse or dense {@link UnionLayout}. */
public final class UnionBuilder extends LayoutBuilder {
  private final DataType.Union type;
  private final BytesBuilder typeIds = new BytesBuilder();
  private final BytesBuilder offsets = new BytesBuilder();
  private final List<LayoutBuilder> children;

  /** Where each child's last value was copied from: rows that share a value keep sharing it. */
  private final @Nullable Layout[] lastSources;

  private final int[] lastSourceRows;

  /** No row from here on shares its value with an earlier one. */
  private int sharingUntil;

  UnionBuilder(Field field) {
    super(field);
    type = (DataType.Union) field.type();
    children = type.children().stream().map(LayoutKind::builder).toList();
    lastSources = new Layout[children.size()];
    lastSourceRows = new int[children.size()];
  }

  /** The builder of a child, which only {@link #addVariant} may append to. */
  public LayoutBuilder variant(int child) {
    return children.get(child);
  }

  public void addVariant(int child, Consumer<LayoutBuilder> appendValue) {
    appendValue.accept(children.get(child));
    addSlotFor(child);
    countValue();
  }

  /** A union has no validity of its own, so its null is a null of a child. */
  @Override
  void addNull() {
    int child =
        IntStream.range(0, children.size())
            .filter(i -> type.children().get(i).nullable())
            .findFirst()
            .orElseThrow(() -> cannotHold("a null", ": no child is nullable"));
    addVariant(child, LayoutBuilder::appendNull);
  }

  @Override
  void addFiller() {
    addEmptySlot();
    countValue();
  }

  @Override
  void addEmptySlot() {
    if (children.isEmpty()) {
      throw cannotHold("any row", "");
    }
    children.get(0).addFiller();
    addSlotFor(0);
  }

  @Override
  void copySlots(Layout source, int from, int to) {
    var column = (UnionLayout) source;
    for (int row = from; row < to; row++) {
      int child = column.childIndex(row);
      if (type.dense()) {
        copyUnlessLast(child, column.child(child), column.targetRow(row));
      }
      addTypeIdAndOffset(child);
    }
    for (int child = 0; !type.dense() && child < children.size(); child++) {
      children.get(child).copy(column.child(child), from, to);
    }
  }

  @Override
  void reserveSlots(int rows) {
    typeIds.reserve(rows);
    if (type.dense()) {
      offsets.reserve((long) rows * Integer.BYTES);
    } else {
      children.forEach(child -> child.reserve(rows));
    }
  }

  @Override
  void truncateSlots(int rows) {
    int[] kept =
        children.stream().mapToInt(child -> type.dense() ? child.length() : rows).toArray();
    if (type.dense()) {
      for (int row = typeIds.length() - 1; row >= Math.max(rows, sharingUntil); row--) {
        int child = type.typeIds().indexOf((int) typeIds.snapshot().getByte(row));
        kept[child] = offsets.snapshot().getInt(row * Integer.BYTES);
      }
      offsets.truncate(rows * Integer.BYTES);
    }
    for (int child = 0; child < kept.length; child++) {
      children.get(child).truncate(kept[child]);
    }
    typeIds.truncate(rows);
    sharingUntil = Math.min(sharingUntil, rows);
    Arrays.fill(lastSources, null);
  }

  @Override
  public Layout build(Finish finish) {
    Offsets built = type.dense() ? new Offsets(offsets.build(finish), Integer.BYTES) : null;
    return new UnionLayout(
        type,
        length(),
        typeIds.build(finish),
        built,
        children.stream().map(child -> child.build(finish)).toList());
  }

  @SuppressWarnings("ReferenceEquality") // slices of a dense union share its children
  private void copyUnlessLast(int child, Layout source, int row) {
    if (lastSources[child] != source || lastSourceRows[child] != row) {
      children.get(child).copy(source, row, row + 1);
      lastSources[child] = source;
      lastSourceRows[child] = row;
    } else {
      sharingUntil = typeIds.length() + 1;
    }
  }

  /** Completes a row whose value was just appended to a child. */
  private void addSlotFor(int child) {
    lastSources[child] = null;
    addTypeIdAndOffset(child);
    for (int other = 0; !type.dense() && other < children.size(); other++) {
      if (other != child) {
        children.get(other).addFiller();
      }
    }
  }

  private void addTypeIdAndOffset(int child) {
    typeIds.appendByte(type.typeIds().get(child));
    if (type.dense()) {
      offsets.appendInt(children.get(child).length() - 1);
    }
  }
}
