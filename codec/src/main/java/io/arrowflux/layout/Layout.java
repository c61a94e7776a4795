package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BitmapBuilder;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The memory of one column. It is immutable, and was checked when it was read or built, so its
 * methods trust their arguments. Each subclass is one of the format's physical layouts.
 */
public abstract sealed class Layout
    permits NullLayout,
        BoolLayout,
        FixedLayout,
        BinaryLayout,
        ViewLayout,
        ListLayout,
        StructLayout,
        IndirectLayout {
  public final DataType type;
  public final int length;

  /** Null if the layout has none, or no row is null. */
  public final @Nullable Bitmap validity;

  Layout(DataType type, int length, @Nullable Bitmap validity) {
    this.type = type;
    this.length = length;
    this.validity = validity;
  }

  public static Layout empty(DataType type) {
    return LayoutBuilder.of(type).build(Finish.SNAPSHOT);
  }

  /** Whether a row has no value, also by way of a dictionary, a run or a union. */
  public boolean isNull(int row) {
    return !isValid(row);
  }

  public int nullCount() {
    return invalidCount();
  }

  /** Whether {@link #isNull} is just the opposite of {@link #isValid}. */
  public boolean hasOwnNulls() {
    return true;
  }

  /** What the layout's own bitmap says. */
  public final boolean isValid(int row) {
    return validity == null || validity.get(row);
  }

  public final int invalidCount() {
    return validity == null ? 0 : length - validity.countSet(length);
  }

  /** A bit that is set for each row with a value, or null if all have one. */
  public final @Nullable Bitmap presence() {
    if (hasOwnNulls()) {
      return validity;
    }
    var bits = new BitmapBuilder();
    bits.reserve(length);
    for (int row = 0; row < length; row++) {
      bits.append(!isNull(row));
    }
    return bits.build(Finish.SNAPSHOT);
  }

  /** The layouts nested directly in this one. A dictionary's values are not among them. */
  public List<Layout> children() {
    return List.of();
  }

  /** This layout over other children, of the same types and lengths. */
  public Layout withChildren(List<Layout> others) {
    return this;
  }

  /** Whether it lies in memory that a decoder is going to reuse. */
  public boolean isLeased() {
    return (validity != null && validity.isLeased())
        || hasLeasedBuffer()
        || (!type.children().isEmpty() && children().stream().anyMatch(Layout::isLeased));
  }

  /** The text or bytes in a row that is not null. */
  public Bytes bytesOf(int row) {
    throw cannotRead("bytes");
  }

  /** The one buffer that holds these rows' values, and no others. */
  public Bytes valuesOnly() {
    throw cannotRead("one buffer of values");
  }

  public final Layout slice(int from, int count) {
    Objects.checkFromIndexSize(from, count, length);
    return count == length
        ? this
        : slice(from, count, validity == null ? null : validity.from(from));
  }

  public abstract Layout slice(int from, int count, @Nullable Bitmap slicedValidity);

  /** About how many bytes these rows take in a message, without padding and dictionaries. */
  public final long ownBytes() {
    return (validity == null ? 0 : Bitmap.byteLength(length)) + valueBytes();
  }

  /** Writes the node and buffers of these rows alone, then the children's. */
  public abstract void write(BufferSink sink);

  /**
   * A later row up to which this row's value is known to repeat. Some layouts hold billions of
   * equal rows in a few bytes, and comparing them must not take a step for each.
   */
  public int repeatsUntil(int row) {
    return row + 1;
  }

  /** Appends bytes that identify a row's value bit for bit, and show where they end. */
  public void appendKey(int row, BytesBuilder key) {
    key.appendByte(isValid(row) ? 1 : 0);
    if (isValid(row)) {
      appendValueKey(row, key);
    }
  }

  /** The first row in which a layout of this type differs, or the shorter one's length. */
  public final int firstDifference(Layout other) {
    if (length == other.length
        && validity == null
        && other.validity == null
        && hasSameBuffers(other)) {
      return length;
    }
    int rows = Math.min(length, other.length);
    int row = 0;
    while (row < rows && key(row).equals(other.key(row))) {
      row = Math.min(repeatsUntil(row), other.repeatsUntil(row));
    }
    return row;
  }

  public final ArrowException cannotRead(String wanted) {
    return ArrowException.Kind.MISMATCH.because(
        "a column of %s cannot be read as %s", type, wanted);
  }

  /** Whether the other has the same type and the same values, bit for bit. */
  @Override
  public final boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Layout that
            && length == that.length
            && type.equals(that.type)
            && firstDifference(that) == length);
  }

  @Override
  public final int hashCode() {
    int hash = 31 * type.hashCode() + length;
    String previous = null;
    for (int row = 0; row < length; row = repeatsUntil(row)) {
      String key = key(row);
      hash = key.equals(previous) ? hash : 31 * hash + key.hashCode();
      previous = key;
    }
    return hash;
  }

  /** {@link #ownBytes} without the validity bitmap. It never falls as rows are added. */
  abstract long valueBytes();

  /** {@link #appendKey} for a row that is not null. */
  abstract void appendValueKey(int row, BytesBuilder key);

  /** {@link #isLeased} for the buffers other than validity, and not for the children. */
  boolean hasLeasedBuffer() {
    return false;
  }

  /** The checks that strict mode adds, on this layout but not its children. */
  void checkValues() {}

  /** A quick way to find a layout of this type and length equal. It need not find all. */
  boolean hasSameBuffers(Layout other) {
    return false;
  }

  /**
   * The row's key as a String. Strings are Comparable, so a HashMap stays fast even when hashes
   * collide.
   */
  final String key(int row) {
    var key = new BytesBuilder();
    appendKey(row, key);
    return new String(key.snapshot().toArray(), StandardCharsets.ISO_8859_1);
  }

  final void writeNodeAndValidity(BufferSink sink) {
    int nulls = invalidCount();
    sink.node(length, nulls);
    sink.buffer(validity == null || nulls == 0 ? Bytes.EMPTY : validity.toBytes(length));
  }
}
