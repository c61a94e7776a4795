package io.arrowflux.compute;

import io.arrowflux.error.ArrowException;
import io.arrowflux.error.internal.Printable;
import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.ByteStrings;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.IndirectLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.ListLayout;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.layout.ViewLayout;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.function.IntConsumer;

/** One value as a short line for people. However large it is, little of it is read. */
public final class CellText {
  private static final int LONGEST = 40;

  /** No character takes more. */
  private static final int BYTES_PER_CHARACTER = 4;

  private final StringBuilder text = new StringBuilder();

  private CellText() {}

  /** For a table. */
  public static String of(Layout column, int row) {
    return new CellText().append(column, row, false).cut();
  }

  /** For a message, in which text needs quotes. */
  public static String quoted(Layout column, int row) {
    return new CellText().append(column, row, true).cut();
  }

  public static String of(String name) {
    var cell = new CellText();
    cell.text.append(name);
    return cell.cut();
  }

  private String cut() {
    String whole = text.toString();
    return Printable.of(
        whole.codePointCount(0, whole.length()) <= LONGEST
            ? whole
            : whole.substring(0, whole.offsetByCodePoints(0, LONGEST - 3)) + "...");
  }

  private CellText append(Layout column, int row, boolean quotes) {
    if (column.isNull(row)) {
      text.append("null");
    } else if (column instanceof IndirectLayout indirect) {
      append(indirect.target(row), indirect.targetRow(row), quotes);
    } else if (column instanceof ListLayout lists) {
      appendEach(
          "[]", lists.size(row), i -> append(lists.elements, lists.slotStart(row) + i, true));
    } else if (column instanceof StructLayout struct) {
      appendEach(
          "{}",
          struct.children.size(),
          i -> {
            text.append(column.type.children().get(i).name()).append(": ");
            append(struct.child(i), row, true);
          });
    } else if (column instanceof BinaryLayout
        || column instanceof ViewLayout
        || column.type instanceof DataType.FixedSizeBinary) {
      appendBytes(column.bytesOf(row), ByteStrings.isText(column.type), quotes ? "\"" : "");
    } else {
      appendFlat(column, row);
    }
    return this;
  }

  private void appendEach(String brackets, int count, IntConsumer appendOne) {
    text.append(brackets.charAt(0));
    for (int i = 0; i < count && text.length() <= 2 * LONGEST; i++) {
      text.append(i == 0 ? "" : ", ");
      appendOne.accept(i);
    }
    text.append(brackets.charAt(1));
  }

  private void appendBytes(Bytes value, boolean isText, String quote) {
    int shown = Math.min(value.length(), (LONGEST + 2) * BYTES_PER_CHARACTER);
    text.append(
        isText
            ? quote + value.getString(0, shown) + quote
            : HexFormat.of().formatHex(value.toArray(0, shown)));
  }

  private void appendFlat(Layout column, int row) {
    try {
      Object value = Scalars.get(column, row);
      text.append(
          value instanceof BigDecimal decimal && Math.abs((long) decimal.scale()) < LONGEST
              ? decimal.toPlainString()
              : value);
    } catch (ArrowException beyondJavaTime) {
      text.append(((FixedLayout) column).bits(row));
    }
  }
}
