package io.arrowflux.arrowjava;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.BufferSource;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * The nodes and buffers of a vector and its children, depth first, as a message would list them.
 * Two are equal if their bytes are.
 */
record VectorBuffers(List<Node> nodes, List<ByteBuffer> buffers) {
  /** {@code variadicCount} is the number of data buffers of a view. */
  record Node(int length, boolean hasNulls, int variadicCount) {}

  /** Shares the vector's memory, so it is valid only until the vector changes. */
  static VectorBuffers viewOf(FieldVector vector, Field field) {
    var view = new VectorBuffers(new ArrayList<>(), new ArrayList<>());
    view.add(vector, field);
    return view;
  }

  VectorBuffers copy() {
    return new VectorBuffers(
        nodes,
        buffers.stream()
            .map(buffer -> ByteBuffer.allocate(buffer.remaining()).put(buffer.duplicate()).flip())
            .toList());
  }

  /** The column in these buffers, checked as a decoded one is. */
  Layout read(Field field, Map<Long, Dictionary> dictionaries) {
    return LayoutKind.read(field, new Source(this, dictionaries));
  }

  private void add(FieldVector vector, Field field) {
    try {
      List<ArrowBuf> own = vector.getFieldBuffers();
      List<FieldVector> children = childrenOf(vector, field.type());
      List<Field> childFields = field.type().children();
      int extra = own.size() - LayoutKind.of(field.type()).bufferCount;
      if (children.size() != childFields.size() || extra < 0 || (extra > 0 && !isView(field))) {
        throw MISMATCH.because(
            "the schema says %s, but the vector is a %s; call syncSchema on the root",
            field.type(), vector.getField().getType());
      }
      nodes.add(new Node(vector.getValueCount(), vector.getNullCount() > 0, extra));
      own.forEach(buffer -> buffers.add(viewOf(buffer)));
      for (int i = 0; i < children.size(); i++) {
        add(children.get(i), childFields.get(i));
      }
    } catch (ArrowException e) {
      throw e.inField(field.name());
    }
  }

  /** A dense union lists its fields by type id, but its vectors in the order they were added. */
  private static List<FieldVector> childrenOf(FieldVector vector, DataType type) {
    if (!(type instanceof DataType.Union)) {
      return vector.getChildrenFromFields();
    }
    List<String> names = type.children().stream().map(Field::name).toList();
    return vector.getChildrenFromFields().stream()
        .sorted(Comparator.comparingInt(child -> names.indexOf(child.getName())))
        .toList();
  }

  private static boolean isView(Field field) {
    return field.type().equals(DataType.UTF8_VIEW) || field.type().equals(DataType.BINARY_VIEW);
  }

  /** An empty vector's offsets may be said to be longer than the memory that it has. */
  private static ByteBuffer viewOf(ArrowBuf buffer) {
    long length = Math.min(buffer.writerIndex(), buffer.capacity());
    if (length > Bytes.MAX_LENGTH) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "a buffer holds at most %d bytes, not %d; slice the root", Bytes.MAX_LENGTH, length);
    }
    return buffer.nioBuffer(0, (int) length);
  }

  private static final class Source implements BufferSource {
    private final VectorBuffers all;
    private final Map<Long, Dictionary> dictionaries;
    private int node = -1;
    private int buffer;

    Source(VectorBuffers all, Map<Long, Dictionary> dictionaries) {
      this.all = all;
      this.dictionaries = dictionaries;
    }

    @Override
    public int nextNode() {
      return all.nodes.get(++node).length;
    }

    @Override
    public @Nullable Bitmap nextValidity(int length) {
      Bytes bits = nextBuffer();
      return all.nodes.get(node).hasNulls
          ? new Bitmap(BufferSource.prefix(bits, Bitmap.byteLength(length), "validity"))
          : null;
    }

    @Override
    public void skipUnionValidity() {}

    @Override
    public Bytes nextBuffer() {
      return Bytes.viewOf(all.buffers.get(buffer++));
    }

    @Override
    public int nextVariadicCount() {
      return all.nodes.get(node).variadicCount;
    }

    @Override
    public @Nullable Dictionary dictionary(long id) {
      return dictionaries.get(id);
    }

    @Override
    public boolean bigEndian() {
      return ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN);
    }

    @Override
    public boolean strict() {
      return false;
    }
  }
}
