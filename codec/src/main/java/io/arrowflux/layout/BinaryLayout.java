package io.arrowflux.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.memory.Offsets;
import io.arrowflux.memory.OffsetsBuilder;
import io.arrowflux.memory.Utf8;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The variable-size layout for text and bytes: validity, offsets, and the values end to end. */
public final class BinaryLayout extends Layout {
  public final Offsets offsets;
  public final Bytes data;

  /** How many bytes of the data the rows span. */
  public final int usedBytes;

  public BinaryLayout(
      DataType type, int length, @Nullable Bitmap validity, Offsets offsets, Bytes data) {
    super(type, length, validity);
    this.offsets = offsets;
    this.data = data;
    usedBytes = offsets.get(length) - offsets.get(0);
  }

  public static int offsetWidth(DataType type) {
    DataType.Storage storage =
        type instanceof DataType.Utf8 text ? text.storage() : ((DataType.Binary) type).storage();
    return storage == DataType.Storage.LARGE_OFFSETS ? Long.BYTES : Integer.BYTES;
  }

  static Layout read(DataType type, int length, BufferSource source) {
    Bitmap validity = source.nextValidity(length);
    Offsets offsets = source.nextOffsets(length, offsetWidth(type));
    Bytes data = source.nextBuffer();
    offsets.check(length, data.length(), "bytes of data");
    return new BinaryLayout(type, length, validity, offsets, data);
  }

  @Override
  void checkValues() {
    int row = ByteStrings.isText(type) ? firstInvalidText() : -1;
    if (row >= 0) {
      throw ByteStrings.notUtf8(row);
    }
  }

  /** The first row whose value is not UTF-8, or -1. */
  public int firstInvalidText() {
    if (Utf8.isAscii(data, offsets.get(0), offsets.get(length))) {
      return -1;
    }
    for (int row = 0; row < length; row++) {
      if (isValid(row) && !Utf8.isValid(data, offsets.get(row), offsets.get(row + 1))) {
        return row;
      }
    }
    return -1;
  }

  @Override
  public void write(BufferSink sink) {
    writeNodeAndValidity(sink);
    sink.buffer(offsets.rebased(length));
    sink.buffer(dataOf(0, length));
  }

  @Override
  public Bytes bytesOf(int row) {
    return dataOf(row, row + 1);
  }

  @Override
  public Layout slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new BinaryLayout(type, count, slicedValidity, offsets.slice(from, count + 1), data);
  }

  @Override
  boolean hasLeasedBuffer() {
    return offsets.bytes().isLeased() || data.isLeased();
  }

  @Override
  long valueBytes() {
    return (long) length * offsets.width() + usedBytes;
  }

  @Override
  void appendValueKey(int row, BytesBuilder key) {
    ByteStrings.appendKey(bytesOf(row), key);
  }

  @Override
  boolean hasSameBuffers(Layout other) {
    var that = (BinaryLayout) other;
    return offsets.bytes().hasSameContent(that.offsets.bytes())
        && dataOf(0, length).hasSameContent(that.dataOf(0, length));
  }

  public Bytes dataOf(int from, int to) {
    return data.slice(offsets.get(from), offsets.get(to) - offsets.get(from));
  }

  public static final class Builder extends LayoutBuilder {
    /** How far the first values are trusted to tell the size of all. */
    private static final int MOST_GROWTH = 16;

    private final OffsetsBuilder offsets;

    public final BytesBuilder data = new BytesBuilder();

    Builder(Field field) {
      super(field);
      offsets = new OffsetsBuilder(offsetWidth(field.type()));
    }

    /** Appends a text if it is all ASCII, and says whether it was. */
    public boolean appendAscii(String text) {
      makeRoom(text.length(), 1);
      if (!data.appendAscii(text)) {
        return false;
      }
      offsets.append(text.length());
      countValue();
      return true;
    }

    /**
     * Appends texts if all are ASCII, and says whether they were. Joined, they are encoded with a
     * few wide instructions instead of a loop for each.
     */
    public boolean appendAscii(@Nullable String[] texts, int chars) {
      var joined = new StringBuilder(chars);
      int[] ends = new int[texts.length];
      boolean nulls = false;
      for (int i = 0; i < texts.length; i++) {
        String text = texts[i];
        nulls |= text == null;
        ends[i] = data.length() + joined.append(text == null ? "" : text).length();
      }
      String all = joined.toString();
      byte[] bytes = all.getBytes(UTF_8);
      if (!all.equals(new String(bytes, StandardCharsets.ISO_8859_1))) {
        return false;
      }
      makeRoom(bytes.length, texts.length);
      data.append(Bytes.of(bytes));
      if (nulls) {
        for (int i = 0; i < texts.length; i++) {
          if (texts[i] == null) {
            appendNull();
          } else {
            offsets.append(ends[i] - offsets.end());
            countValue();
          }
        }
      } else {
        offsets.appendEnds(ends);
        countValues(texts.length);
      }
      return true;
    }

    /** Appends characters if all are ASCII, and says whether they were. */
    public boolean addAscii(char[] text, int from, int count) {
      makeRoom(count, 1);
      if (!data.appendAscii(text, from, count)) {
        return false;
      }
      offsets.append(count);
      countValue();
      return true;
    }

    /** Adds the first 1 to 8 bytes of a word. */
    public void addStartOf(long word, int count) {
      makeRoom(count, 1);
      data.appendStartOf(word, count);
      offsets.append(count);
      countValue();
    }

    @Override
    public void addBytes(Bytes value) {
      makeRoom(value.length(), 1);
      data.append(value);
      offsets.append(value.length());
      countValue();
    }

    /** Grows at once to what the reserved rows will take, if they are like those so far. */
    private void makeRoom(int size, int rows) {
      if (size > data.capacity() - data.length()) {
        long needed = (long) data.length() + size;
        double growth = Math.min(MOST_GROWTH, 1.1 * reservedRows() / ((long) length() + rows));
        long likely = Math.min(Bytes.MAX_LENGTH, (long) (growth * needed));
        data.reserve(Math.max(needed, likely) - data.length());
      }
    }

    @Override
    void addEmptySlot() {
      offsets.append(0);
    }

    @Override
    void copySlots(Layout source, int from, int to) {
      var column = (BinaryLayout) source;
      int start = column.offsets.get(from);
      int size = to - from == column.length ? column.usedBytes : column.offsets.get(to) - start;
      data.append(column.data, start, size);
      offsets.append(column.offsets, from, to, start, size);
    }

    @Override
    void reserveSlots(int rows) {
      offsets.reserve(rows);
    }

    @Override
    void truncateSlots(int rows) {
      offsets.truncate(rows);
      data.truncate(offsets.end());
    }

    @Override
    public Layout build(Finish finish) {
      return new BinaryLayout(
          field.type(), length(), buildValidity(finish), offsets.build(finish), data.build(finish));
    }
  }
}
