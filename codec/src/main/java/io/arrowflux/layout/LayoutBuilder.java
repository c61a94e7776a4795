package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BitmapBuilder;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Grows a {@link Layout} from values as it stores them. After a failure, {@link #truncate} makes it
 * sound again.
 */
public abstract class LayoutBuilder {
  public final Field field;
  private int length;

  private int reservedRows;

  /**
   * Created at the first null. Bits for the valid rows after the latest null are added later, so
   * that appending a value need not touch the bitmap.
   */
  private @Nullable BitmapBuilder validity;

  private int rowsBeforeValidity;

  LayoutBuilder(Field field) {
    this.field = field;
  }

  /** An empty builder. */
  public static LayoutBuilder of(DataType type) {
    return LayoutKind.builder(Field.nullable("", type));
  }

  /** The number of rows so far. */
  public final int length() {
    return length;
  }

  /** Makes room for {@code rows} more rows, so that the buffers need not grow step by step. */
  public final LayoutBuilder reserve(int rows) {
    if (rows < 0) {
      throw new IllegalArgumentException("cannot reserve " + rows + " rows");
    }
    requireRoom(rows);
    reserveSlots(rows);
    reservedRows = length + rows;
    return this;
  }

  /** Appends a null, if the field allows it. */
  public final LayoutBuilder appendNull() {
    if (!field.nullable() && !(field.type() instanceof DataType.Null)) {
      throw notNullable();
    }
    addNull();
    return this;
  }

  /** Appends {@code count} rows of a column of the same type. Dictionaries are merged. */
  public final LayoutBuilder appendRows(Layout source, int from, int count) {
    Objects.checkFromIndexSize(from, count, source.length);
    if (source.type != field.type() && !source.type.equals(field.type())) {
      throw named(
          ArrowException.Kind.MISMATCH.because(
              "expected a column of %s, found %s", field.type(), source.type));
    }
    if (!field.nullable()
        && source.validity != null
        && source.slice(from, count).invalidCount() > 0) {
      throw notNullable();
    }
    copy(source, from, from + count);
    return this;
  }

  /**
   * The builder of a struct's field, of a list's elements or of a map's entries. Append one row's
   * share to each child, then call {@link #endValue}.
   */
  public LayoutBuilder child(int index) {
    throw notNested();
  }

  /** Ends the struct, list or map whose parts were appended to the children. */
  public LayoutBuilder endValue() {
    throw notNested();
  }

  /** The rows so far. Each buffer's capacity is its length rounded up to 64. */
  public final Layout build() {
    return build(Finish.TRIM);
  }

  /** The rows so far. The builder can go on afterwards. */
  public abstract Layout build(Finish finish);

  /** Fills the buffers for a row whose value nobody reads. The row is not counted yet. */
  abstract void addEmptySlot();

  /** Copies the buffers of at least one row. The rows are not counted yet. */
  abstract void copySlots(Layout source, int from, int to);

  abstract void reserveSlots(int rows);

  /** Cuts the buffers and children down to so many rows, whatever a failure has left in them. */
  abstract void truncateSlots(int rows);

  /** Adds a row of bytes, which are valid only during the call. */
  public void addBytes(Bytes value) {
    throw cannotHold("bytes", "");
  }

  /** For a dictionary or runs: adds a row of a column of their values, which is not null. */
  public void addEncoded(Layout values, int row) {
    throw new IllegalStateException(field.type() + " is no encoding");
  }

  void addNull() {
    addEmptySlot();
    BitmapBuilder bits = validity();
    countValue();
    bits.append(false);
  }

  /** Adds the row that a child needs under its parent's null. */
  void addFiller() {
    if (field.nullable()) {
      addNull();
    } else {
      addEmptySlot();
      countValue();
    }
  }

  public final void copy(Layout source, int from, int to) {
    if (from == to) {
      return;
    }
    requireRoom(to - from);
    copySlots(source, from, to);
    if (source.validity != null) {
      validity().append(source.validity, from, to);
    }
    length += to - from;
  }

  /**
   * Keeps the first {@code rows} rows, and discards any unfinished row. No column already built may
   * include the removed rows.
   */
  public final void truncate(int rows) {
    truncateSlots(rows);
    length = rows;
    if (validity != null && rows > rowsBeforeValidity) {
      validity.truncate(rows);
    } else {
      validity = null;
    }
  }

  final int reservedRows() {
    return reservedRows;
  }

  /** Counts a row that is not null, once its value is in the buffers. */
  final LayoutBuilder countValue() {
    return countValues(1);
  }

  public final LayoutBuilder countValues(int count) {
    requireRoom(count);
    length += count;
    return this;
  }

  final @Nullable Bitmap buildValidity(Finish finish) {
    return validity == null ? null : validity().build(finish);
  }

  public final ArrowException cannotHold(String what, String advice) {
    return named(
        ArrowException.Kind.MISMATCH.because("%s cannot hold %s%s", field.type(), what, advice));
  }

  public final ArrowException named(ArrowException fault) {
    return field.name().isEmpty() ? fault : fault.inField(field.name());
  }

  /** Guards against a nested value that was begun and not ended. */
  static void requireLength(LayoutBuilder child, long expected) {
    if (child.length != expected) {
      throw new IllegalStateException(
          "\""
              + child.field.name()
              + "\" should have "
              + expected
              + " values by now, but has "
              + child.length);
    }
  }

  private void requireRoom(int count) {
    if (count > Integer.MAX_VALUE - length) {
      throw named(
          ArrowException.Kind.LIMIT_EXCEEDED.because(
              "a column holds at most %d values", Integer.MAX_VALUE));
    }
  }

  private BitmapBuilder validity() {
    if (validity == null) {
      validity = new BitmapBuilder();
      validity.reserve(reservedRows);
      rowsBeforeValidity = length;
    }
    validity.appendSet(length - validity.length());
    return validity;
  }

  private ArrowException notNullable() {
    return named(ArrowException.Kind.MISMATCH.because("the field is not nullable"));
  }

  private ArrowException notNested() {
    return named(
        ArrowException.Kind.MISMATCH.because("%s is not a struct, list or map", field.type()));
  }
}
