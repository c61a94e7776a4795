package io.arrowflux.column;

import io.arrowflux.compute.CellText;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.IndirectLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.ListLayout;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.layout.UnionLayout;
import io.arrowflux.schema.Field;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes the first difference between two batches. */
final class Difference {
  private Difference() {}

  /** Null if they are equal. */
  static @Nullable String between(RecordBatch first, RecordBatch second) {
    List<Field> fields = first.schema().fields();
    List<Field> others = second.schema().fields();
    if (fields.size() != others.size()) {
      return versus("the number of columns", fields.size(), others.size());
    }
    int row = Math.min(first.rowCount(), second.rowCount());
    int column = -1;
    for (int i = 0; i < fields.size(); i++) {
      if (!fields.get(i).equals(others.get(i))) {
        return versus("field " + i, withMetadata(fields.get(i)), withMetadata(others.get(i)));
      }
      int differing = first.layout(i).firstDifference(second.layout(i));
      if (differing < row) {
        row = differing;
        column = i;
      }
    }
    if (column >= 0) {
      return inValues(
          "row " + row + " of " + fields.get(column).name(),
          first.layout(column),
          row,
          second.layout(column),
          row);
    } else if (first.rowCount() != second.rowCount()) {
      return versus("the number of rows", first.rowCount(), second.rowCount());
    } else if (!first.schema().equals(second.schema())) {
      return versus("the schema's metadata", first.schema().metadata(), second.schema().metadata());
    }
    return first.metadata().equals(second.metadata())
        ? null
        : versus("the batch's metadata", first.metadata(), second.metadata());
  }

  /**
   * Descends to the nested value that differs, because long values are abbreviated when printed.
   */
  private static String inValues(String where, Layout first, int row, Layout second, int otherRow) {
    String left = CellText.quoted(first, row);
    String right = CellText.quoted(second, otherRow);
    if (!left.equals(right)) {
      return versus(where, left, right);
    } else if (first instanceof IndirectLayout own && second instanceof IndirectLayout other) {
      return own instanceof UnionLayout union
              && union.childIndex(row) != ((UnionLayout) other).childIndex(otherRow)
          ? versus(
              where + ", the variant",
              union.childIndex(row),
              ((UnionLayout) other).childIndex(otherRow))
          : inValues(
              where,
              own.target(row),
              own.targetRow(row),
              other.target(otherRow),
              other.targetRow(otherRow));
    } else if (first instanceof ListLayout own && second instanceof ListLayout other) {
      Layout elements = own.elements.slice(own.slotStart(row), own.size(row));
      Layout otherElements = other.elements.slice(other.slotStart(otherRow), other.size(otherRow));
      int at = elements.firstDifference(otherElements);
      return at < Math.min(elements.length, otherElements.length)
          ? inValues(where + "[" + at + "]", elements, at, otherElements, at)
          : versus(where + ", the size", elements.length, otherElements.length);
    } else if (first instanceof StructLayout own && second instanceof StructLayout other) {
      int child = 0;
      while (own.child(child).slice(row, 1).equals(other.child(child).slice(otherRow, 1))) {
        child++;
      }
      return inValues(
          where + "." + first.type.children().get(child).name(),
          own.child(child),
          row,
          other.child(child),
          otherRow);
    }
    ByteBuffer bytes = bytesOf(first, row);
    return "%s: both start as %s, and differ at byte %s"
        .formatted(where, left, bytes.mismatch(bytesOf(second, otherRow)));
  }

  private static ByteBuffer bytesOf(Layout layout, int row) {
    return (layout instanceof FixedLayout fixed ? fixed.slot(row) : layout.bytesOf(row))
        .toByteBuffer();
  }

  private static String withMetadata(Field field) {
    return field + (field.metadata().isEmpty() ? "" : " " + field.metadata());
  }

  private static String versus(String what, Object first, Object second) {
    return what + ": " + first + " here, " + second + " there";
  }
}
