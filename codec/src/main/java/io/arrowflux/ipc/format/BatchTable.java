package io.arrowflux.ipc.format;

import io.arrowflux.compression.Codec;
import io.arrowflux.error.ArrowException;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.schema.Metadata;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads a {@code RecordBatch} table, on its own or within a {@code DictionaryBatch}. */
public final class BatchTable {
  static final int LENGTH = 0;
  static final int NODES = 1;
  static final int BUFFERS = 2;
  static final int COMPRESSION = 3;
  static final int VARIADIC_COUNTS = 4;
  static final int SLOTS = 5;

  static final int DICTIONARY_ID = 0;
  static final int DICTIONARY_DATA = 1;
  static final int DICTIONARY_IS_DELTA = 2;
  static final int DICTIONARY_SLOTS = 3;

  static final int COMPRESSION_CODEC = 0;
  static final int COMPRESSION_METHOD = 1;
  static final int COMPRESSION_SLOTS = 2;

  /** A codec's number is its position. */
  static final List<Codec> CODECS = List.of(Codec.LZ4, Codec.ZSTD);

  /** A node is a length and a null count; a buffer, an offset and a length. */
  static final int PAIR_BYTES = 2 * Long.BYTES;

  private static final String V4_COMPRESSION_KEY = "ARROW:experimental_compression";

  private final MessageTable message;
  private final FlatReader reader;
  final int table;

  /** The positions of the vectors' first elements. */
  final int nodes;

  final int buffers;
  private final int nodeCount;
  private final int bufferCount;

  public BatchTable(MessageTable message) {
    this.message = message;
    reader = message.reader;
    table =
        message.kind() == Frame.Kind.DICTIONARY_BATCH
            ? reader.getRef(message.header, DICTIONARY_DATA)
            : message.header;
    int nodeVector = reader.getRef(table, NODES);
    int bufferVector = reader.getRef(table, BUFFERS);
    nodeCount = reader.vectorLength(nodeVector, PAIR_BYTES);
    bufferCount = reader.vectorLength(bufferVector, PAIR_BYTES);
    nodes = nodeVector + Integer.BYTES;
    buffers = bufferVector + Integer.BYTES;
  }

  public long rowCount() {
    return reader.getI64(table, LENGTH, 0);
  }

  public int nodeCount() {
    return nodeCount;
  }

  public long nodeLength(int node) {
    return reader.i64(nodes + node * PAIR_BYTES);
  }

  public long nullCount(int node) {
    return reader.i64(nodes + node * PAIR_BYTES + Long.BYTES);
  }

  public int bufferCount() {
    return bufferCount;
  }

  public long bufferOffset(int buffer) {
    return reader.i64(buffers + buffer * PAIR_BYTES);
  }

  public long bufferLength(int buffer) {
    return reader.i64(buffers + buffer * PAIR_BYTES + Long.BYTES);
  }

  /** How many data buffers each view field has. */
  public long[] variadicCounts() {
    int vector = reader.getRef(table, VARIADIC_COUNTS);
    long[] counts = new long[reader.vectorLength(vector, Long.BYTES)];
    Arrays.setAll(counts, i -> reader.i64(reader.vectorStruct(vector, i, Long.BYTES)));
    return counts;
  }

  public long dictionaryId() {
    return reader.getI64(message.header, DICTIONARY_ID, 0);
  }

  public boolean isDelta() {
    return reader.getBool(message.header, DICTIONARY_IS_DELTA, false);
  }

  public boolean unionsHaveValidity() {
    return message.isV4();
  }

  /** The message's own metadata, less what only says how its body is stored. */
  public Metadata metadata(DecodeOptions options) {
    Metadata metadata = message.customMetadata(options);
    return message.isV4()
        ? Metadata.of(
            metadata.entries().stream()
                .filter(entry -> !entry.key().equals(V4_COMPRESSION_KEY))
                .toList())
        : metadata;
  }

  /** Null if the body is not compressed. */
  public @Nullable Codec codec(DecodeOptions options) {
    int compression = reader.getRef(table, COMPRESSION);
    if (compression == 0) {
      return message.isV4() ? codecNamedInMetadata(options) : null;
    }
    int codec = reader.getU8(compression, COMPRESSION_CODEC, 0);
    int method = reader.getU8(compression, COMPRESSION_METHOD, 0);
    if (codec >= CODECS.size() || method != 0) {
      throw ArrowException.Kind.UNSUPPORTED.because(
          "compression codec %d with method %d is from a later version of the format",
          codec, method);
    }
    return CODECS.get(codec);
  }

  private @Nullable Codec codecNamedInMetadata(DecodeOptions options) {
    String name = message.customMetadata(options).get(V4_COMPRESSION_KEY).orElse("uncompressed");
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "uncompressed" -> null;
      case "lz4", "lz4_frame" -> Codec.LZ4;
      case "zstd" -> Codec.ZSTD;
      default ->
          throw ArrowException.Kind.UNSUPPORTED.because(
              "the body is compressed with \"%.40s\", not with LZ4 or ZSTD", name);
    };
  }
}
