package io.arrowflux.column;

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

/** Builds a sparse or dense {@link UnionColumn}. */
final class UnionBuilder extends ColumnBuilder {
  private final DataType.Union type;
  private final BytesBuilder typeIds = new BytesBuilder();
  private final BytesBuilder offsets = new BytesBuilder();
  private final List<ColumnBuilder> children;

  /** Where each child's last value was copied from: rows that share a value keep sharing it. */
  private final @Nullable Column[] lastSources;

  private final int[] lastSourceRows;

  /** No row from here on shares its value with an earlier one. */
  private int sharingUntil;

  UnionBuilder(Field field) {
    super(field);
    type = (DataType.Union) field.type();
    children = type.children().stream().map(Layout::builder).toList();
    lastSources = new Column[children.size()];
    lastSourceRows = new int[children.size()];
  }

  @Override
  void addValue(Object value) {
    if (!(value instanceof UnionColumn.Variant variant)) {
      throw cannotHold("a bare value", ": wrap it in a UnionColumn.Variant");
    }
    if (variant.child() < 0 || variant.child() >= children.size()) {
      throw cannotHold("a value of child " + variant.child(), ": give a position, not a type id");
    }
    addVariant(variant.child(), child -> appendTo(child, variant.value()));
  }

  void addVariant(int child, Consumer<ColumnBuilder> appendValue) {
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
    addValue(new UnionColumn.Variant(child, null));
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
  void copySlots(Column source, int from, int to) {
    var column = (UnionColumn) source;
    for (int row = from; row < to; row++) {
      int child = column.childIndex(row);
      if (type.dense()) {
        copyUnlessLast(child, column.child(child), column.childRow(row));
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
  Column build(Finish finish) {
    Offsets built = type.dense() ? new Offsets(offsets.build(finish), Integer.BYTES) : null;
    return new UnionColumn(
        type,
        length(),
        typeIds.build(finish),
        built,
        children.stream().map(child -> child.build(finish)).toList());
  }

  @SuppressWarnings("ReferenceEquality") // slices of a dense union share its children
  private void copyUnlessLast(int child, Column source, int row) {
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
