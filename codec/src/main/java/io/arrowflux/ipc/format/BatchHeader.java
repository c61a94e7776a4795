package io.arrowflux.ipc.format;

import io.arrowflux.compression.Codec;
import io.arrowflux.flatbuf.FlatBufferBuilder;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Metadata;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The framed metadata of a record or dictionary batch, with its numbers left open. A stream's
 * batches mostly differ in those alone, so the FlatBuffer is built once and copied for each.
 */
public final class BatchHeader {
  /**
   * Differs from the field's default, because the FlatBuffer builder leaves out a field that has
   * its default value.
   */
  private static final long PLACEHOLDER = 1;

  /** What makes a message a dictionary batch. */
  public record ForDictionary(long id, boolean delta) {}

  /** All that the header depends on, but for lengths, null counts and offsets. */
  public record Shape(
      int nodes,
      int buffers,
      List<Integer> variadicCounts,
      @Nullable Codec codec,
      @Nullable ForDictionary dictionary,
      Metadata metadata) {}

  private final Shape shape;
  private final byte[] template;
  private final int rowCountAt;
  private final int bodyLengthAt;
  private final int nodesAt;
  private final int buffersAt;

  public BatchHeader(Shape shape, int alignment) {
    this.shape = shape;
    byte[] flatBuffer = build(shape);
    template = Framing.frame(Bytes.of(flatBuffer), 0, alignment);
    var reader = new FlatReader(flatBuffer);
    var batch = new BatchTable(new MessageTable(reader));
    bodyLengthAt = Framing.PREFIX_BYTES + reader.field(reader.root(), MessageTable.BODY_LENGTH);
    rowCountAt = Framing.PREFIX_BYTES + reader.field(batch.table, BatchTable.LENGTH);
    nodesAt = Framing.PREFIX_BYTES + batch.nodes;
    buffersAt = Framing.PREFIX_BYTES + batch.buffers;
  }

  public Shape shape() {
    return shape;
  }

  public int length() {
    return template.length;
  }

  /** A copy with some zeros after it, whose numbers the methods below set. */
  public byte[] newCopy(int room) {
    return Arrays.copyOf(template, template.length + room);
  }

  public void setLengths(byte[] copy, int rowCount, long bodyLength) {
    Bytes.putLong(copy, rowCountAt, rowCount);
    Bytes.putLong(copy, bodyLengthAt, bodyLength);
  }

  public void setNode(byte[] copy, int node, int length, int nullCount) {
    setPair(copy, nodesAt + node * BatchTable.PAIR_BYTES, length, nullCount);
  }

  public void setBuffer(byte[] copy, int buffer, long offset, int length) {
    setPair(copy, buffersAt + buffer * BatchTable.PAIR_BYTES, offset, length);
  }

  private static void setPair(byte[] copy, int at, long first, long second) {
    Bytes.putLong(copy, at, first);
    Bytes.putLong(copy, at + Long.BYTES, second);
  }

  private static byte[] build(Shape shape) {
    var builder = new FlatBufferBuilder();
    int batch = batchTable(builder, shape);
    if (shape.dictionary == null) {
      return MessageTable.write(
          builder, MessageTable.RECORD_BATCH_TAG, batch, PLACEHOLDER, shape.metadata);
    }
    builder.startTable(BatchTable.DICTIONARY_SLOTS);
    builder.addI64(BatchTable.DICTIONARY_ID, shape.dictionary.id, 0);
    builder.addOffset(BatchTable.DICTIONARY_DATA, batch);
    builder.addBool(BatchTable.DICTIONARY_IS_DELTA, shape.dictionary.delta, false);
    return MessageTable.write(
        builder,
        MessageTable.DICTIONARY_BATCH_TAG,
        builder.endTable(),
        PLACEHOLDER,
        shape.metadata);
  }

  private static int batchTable(FlatBufferBuilder builder, Shape shape) {
    int variadicCounts = shape.variadicCounts.isEmpty() ? 0 : longs(builder, shape.variadicCounts);
    int buffers = emptyPairs(builder, shape.buffers);
    int nodes = emptyPairs(builder, shape.nodes);
    int compression = 0;
    if (shape.codec != null) {
      builder.startTable(BatchTable.COMPRESSION_SLOTS);
      builder.addU8(BatchTable.COMPRESSION_CODEC, BatchTable.CODECS.indexOf(shape.codec), 0);
      compression = builder.endTable();
    }
    builder.startTable(BatchTable.SLOTS);
    builder.addI64(BatchTable.LENGTH, PLACEHOLDER, 0);
    builder.addOffset(BatchTable.NODES, nodes);
    builder.addOffset(BatchTable.BUFFERS, buffers);
    builder.addOffset(BatchTable.COMPRESSION, compression);
    builder.addOffset(BatchTable.VARIADIC_COUNTS, variadicCounts);
    return builder.endTable();
  }

  private static int emptyPairs(FlatBufferBuilder builder, int count) {
    builder.startVector(BatchTable.PAIR_BYTES, count, Long.BYTES);
    for (int i = 0; i < 2 * count; i++) {
      builder.prependI64(0);
    }
    return builder.endVector();
  }

  private static int longs(FlatBufferBuilder builder, List<Integer> values) {
    builder.startVector(Long.BYTES, values.size(), Long.BYTES);
    for (int i = values.size() - 1; i >= 0; i--) {
      builder.prependI64(values.get(i));
    }
    return builder.endVector();
  }
}
