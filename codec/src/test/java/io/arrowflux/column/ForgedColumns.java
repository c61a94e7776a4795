package io.arrowflux.column;

import io.arrowflux.layout.BufferSource;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;

/** Columns that other producers write and our builders never make, read from bare buffers. */
public final class ForgedColumns implements BufferSource {
  private final Iterator<Integer> lengths;
  private final Iterator<byte[]> buffers;

  private ForgedColumns(List<Integer> lengths, byte[]... buffers) {
    this.lengths = lengths.iterator();
    this.buffers = List.of(buffers).iterator();
  }

  /** A column without nulls, from its nodes' lengths and its buffers other than validity. */
  public static Column of(DataType type, List<Integer> lengths, byte[]... buffers) {
    return Layouts.column(
        LayoutKind.read(Field.nullable("c", type), new ForgedColumns(lengths, buffers)));
  }

  /** Text views of one size, above 12, that start at the given offsets of one buffer. */
  public static Column views(String data, int size, int... offsets) {
    byte[] bytes = data.getBytes(StandardCharsets.UTF_8);
    ByteBuffer views = ByteBuffer.allocate(16 * offsets.length).order(ByteOrder.LITTLE_ENDIAN);
    for (int offset : offsets) {
      views.putInt(size).put(bytes, offset, 4).putInt(0).putInt(offset);
    }
    return of(DataType.UTF8_VIEW, List.of(offsets.length), views.array(), bytes);
  }

  public static byte[] ints(int... values) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * values.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asIntBuffer().put(values);
    return bytes.array();
  }

  @Override
  public int nextNode() {
    return lengths.next();
  }

  @Override
  public Bitmap nextValidity(int length) {
    return null;
  }

  @Override
  public void skipUnionValidity() {}

  @Override
  public Bytes nextBuffer() {
    return Bytes.of(buffers.next());
  }

  @Override
  public int nextVariadicCount() {
    return 1;
  }

  @Override
  public Dictionary dictionary(long id) {
    return null;
  }

  @Override
  public boolean bigEndian() {
    return false;
  }

  @Override
  public boolean strict() {
    return true;
  }
}
