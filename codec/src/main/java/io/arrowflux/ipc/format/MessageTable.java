package io.arrowflux.ipc.format;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flatbuf.FlatBufferBuilder;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.List;

/** The {@code Message} table, which wraps every header. */
public final class MessageTable {
  static final int V4 = 3;
  static final int V5 = 4;

  static final int SCHEMA_TAG = 1;
  static final int DICTIONARY_BATCH_TAG = 2;
  static final int RECORD_BATCH_TAG = 3;
  private static final int TENSOR_TAG = 4;
  private static final int SPARSE_TENSOR_TAG = 5;

  private static final int VERSION = 0;
  private static final int HEADER_TAG = 1;
  private static final int HEADER = 2;
  static final int BODY_LENGTH = 3;
  private static final int CUSTOM_METADATA = 4;
  private static final int SLOTS = 5;

  final FlatReader reader;
  final int header;
  private final int root;
  private final int version;
  private final Frame.Kind kind;
  private final long bodyLength;

  public MessageTable(FlatReader reader) {
    this.reader = reader;
    root = reader.root();
    version = reader.getI16(root, VERSION, 0);
    requireKnown(version);
    kind = kindOf(reader.getU8(root, HEADER_TAG, 0));
    header = reader.getRef(root, HEADER);
    bodyLength = reader.getI64(root, BODY_LENGTH, 0);
    if (header == 0) {
      throw ArrowException.Kind.MALFORMED.because("a message has no header");
    }
    if (bodyLength < 0) {
      throw ArrowException.Kind.MALFORMED.because("a message has the body length %d", bodyLength);
    }
  }

  static byte[] write(
      FlatBufferBuilder builder, int tag, int header, long bodyLength, Metadata metadata) {
    int pairs = KeyValues.write(builder, metadata);
    builder.startTable(SLOTS);
    builder.addI64(BODY_LENGTH, bodyLength, 0);
    builder.addOffset(HEADER, header);
    builder.addOffset(CUSTOM_METADATA, pairs);
    builder.addI16(VERSION, V5, 0);
    builder.addU8(HEADER_TAG, tag, 0);
    return builder.finish(builder.endTable());
  }

  /** The FlatBuffer of a schema's message, with custom metadata of the message's own. */
  public static Bytes ofSchema(Schema schema, List<Long> dictionaryIds, Metadata metadata) {
    var builder = new FlatBufferBuilder();
    int table = SchemaWriter.table(builder, schema, dictionaryIds, false);
    return Bytes.of(write(builder, SCHEMA_TAG, table, 0, metadata));
  }

  static void requireKnown(int version) {
    if (version != V4 && version != V5) {
      throw ArrowException.Kind.UNSUPPORTED.because(
          "the metadata has format version V%d, but only V4 and V5 can be read; write it again with a current Arrow library",
          version + 1);
    }
  }

  public Frame.Kind kind() {
    return kind;
  }

  public long bodyLength() {
    return bodyLength;
  }

  public FlatReader reader() {
    return reader;
  }

  public boolean isV4() {
    return version == V4;
  }

  public Metadata customMetadata(DecodeOptions options) {
    int pairs = reader.getRef(root, CUSTOM_METADATA);
    return pairs == 0
        ? Metadata.EMPTY
        : KeyValues.read(reader, pairs, new Expansion(reader.size(), options));
  }

  /** Whether it is a schema whose writer has promised an end marker. */
  public boolean promisesEndMarker(DecodeOptions options) {
    return kind == Frame.Kind.SCHEMA
        && customMetadata(options).get(Framing.END_MARKER_PROMISE).isPresent();
  }

  private static Frame.Kind kindOf(int tag) {
    return switch (tag) {
      case SCHEMA_TAG -> Frame.Kind.SCHEMA;
      case DICTIONARY_BATCH_TAG -> Frame.Kind.DICTIONARY_BATCH;
      case RECORD_BATCH_TAG -> Frame.Kind.RECORD_BATCH;
      case TENSOR_TAG, SPARSE_TENSOR_TAG ->
          throw ArrowException.Kind.UNSUPPORTED.because(
              "expected a stream of records, found a tensor");
      default ->
          throw ArrowException.Kind.MALFORMED.because(
              "a message has the unknown header type %d", tag);
    };
  }
}
