package io.arrowflux.column;

import io.arrowflux.column.internal.BufferSink;
import io.arrowflux.column.internal.BufferSource;
import io.arrowflux.column.internal.Dictionary;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Field;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Function;

/** Moves a column's buffers, but for its dictionaries', into another kind of memory. */
final class Moved implements BufferSink, BufferSource {
  private final Function<byte[], Bytes> memory;
  private final Queue<Integer> numbers = new ArrayDeque<>();
  private final Queue<Integer> variadicCounts = new ArrayDeque<>();
  private final Queue<Bytes> buffers = new ArrayDeque<>();
  private final Queue<Dictionary> dictionaries = new ArrayDeque<>();

  private Moved(Function<byte[], Bytes> memory) {
    this.memory = memory;
  }

  static RecordBatch to(Function<byte[], Bytes> memory, RecordBatch batch) {
    return RecordBatch.ofEqualLengths(
        batch.schema(),
        batch.rowCount(),
        batch.metadata(),
        batch.columns().stream().map(column -> to(memory, column)).toList());
  }

  static Column to(Function<byte[], Bytes> memory, Column column) {
    var moved = new Moved(memory);
    column.write(moved);
    return Layout.read(Field.nullable("c", column.type()), moved);
  }

  static Bytes direct(byte[] bytes) {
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
  public Column dictionary(DictionaryColumn column) {
    dictionaries.add(column.dictionary);
    return column.indices();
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
