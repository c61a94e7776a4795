package io.arrowflux.column;

import io.arrowflux.layout.BufferSink;
import io.arrowflux.layout.BufferSource;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Field;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Function;

/** Moves a column's buffers, but for its dictionaries', into another kind of memory. */
public final class Moved implements BufferSink, BufferSource {
  private final Function<byte[], Bytes> memory;
  private final Queue<Integer> numbers = new ArrayDeque<>();
  private final Queue<Integer> variadicCounts = new ArrayDeque<>();
  private final Queue<Bytes> buffers = new ArrayDeque<>();
  private final Queue<Dictionary> dictionaries = new ArrayDeque<>();

  private Moved(Function<byte[], Bytes> memory) {
    this.memory = memory;
  }

  public static RecordBatch to(Function<byte[], Bytes> memory, RecordBatch batch) {
    return Layouts.map(batch, layout -> to(memory, layout));
  }

  static Column to(Function<byte[], Bytes> memory, Column column) {
    return Layouts.column(to(memory, Layouts.of(column)));
  }

  private static Layout to(Function<byte[], Bytes> memory, Layout layout) {
    var moved = new Moved(memory);
    layout.write(moved);
    return LayoutKind.read(Field.nullable("c", layout.type), moved);
  }

  public static Bytes direct(byte[] bytes) {
    return Bytes.viewOf(ByteBuffer.allocateDirect(bytes.length).put(bytes).flip());
  }

  @Override
  public void node(int length, int nullCount) {
    numbers.add(length);
  }

  @Override
  public void buffer(Bytes bytes) {
    buffers.add(memory.apply(bytes.toArray()));
  }

  @Override
  public void variadicCount(int count) {
    variadicCounts.add(count);
  }

  @Override
  public Layout dictionary(DictionaryLayout column) {
    dictionaries.add(column.dictionary);
    return column.indices;
  }

  @Override
  public int nextNode() {
    return numbers.remove();
  }

  @Override
  public Bitmap nextValidity(int length) {
    Bytes bytes = nextBuffer();
    return bytes.length() == 0 ? null : new Bitmap(bytes);
  }

  @Override
  public void skipUnionValidity() {}

  @Override
  public Bytes nextBuffer() {
    return buffers.remove();
  }

  @Override
  public int nextVariadicCount() {
    return variadicCounts.remove();
  }

  @Override
  public Dictionary dictionary(long id) {
    return dictionaries.remove();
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
