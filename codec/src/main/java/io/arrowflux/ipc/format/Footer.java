package io.arrowflux.ipc.format;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flatbuf.FlatBufferBuilder;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.ArrayList;
import java.util.List;

/** The end of a file: its schema, where its messages are, the footer's length, and the magic. */
public final class Footer {
  /** The footer's length and the magic. */
  public static final int TRAILER_BYTES = Integer.BYTES + Framing.FILE_MAGIC.length();

  private static final int VERSION = 0;
  private static final int SCHEMA = 1;
  private static final int DICTIONARIES = 2;
  private static final int RECORD_BATCHES = 3;
  private static final int CUSTOM_METADATA = 4;
  private static final int SLOTS = 5;

  /** The root's offset, a vtable, and a table with a reference. */
  private static final int LEAST_BYTES = 20;

  private static final int BLOCK_BYTES = 24;
  private static final int BLOCK_METADATA_LENGTH_AT = 8;
  private static final int BLOCK_BODY_LENGTH_AT = 16;

  /** Where a message lies in the file. Its metadata's length includes the prefix and padding. */
  public record Block(long offset, int metadataLength, long bodyLength) {
    public long end() {
      return offset + metadataLength + bodyLength;
    }
  }

  private final Schema schema;
  private final Metadata metadata;
  private final Bytes schemaMessage;
  private final List<Block> blocks = new ArrayList<>();
  private final int dictionaryCount;
  private final long position;
  private final int length;

  /** Reads a footer that starts at a position of its file. */
  public Footer(Bytes flatBuffer, long position, DecodeOptions options) {
    this.position = position;
    length = flatBuffer.length();
    var reader = new FlatReader(flatBuffer.toByteBuffer(), 0, flatBuffer.length());
    int root = reader.root();
    MessageTable.requireKnown(
        reader.getI16(root, VERSION, MessageTable.V4)); // old footers have none
    int schemaTable = reader.getRef(root, SCHEMA);
    if (schemaTable == 0) {
      throw ArrowException.Kind.MALFORMED.because("the file's footer has no schema");
    }
    var schemaReader = new SchemaReader(reader, schemaTable, options);
    schema = schemaReader.read();
    metadata =
        KeyValues.read(
            reader, reader.getRef(root, CUSTOM_METADATA), new Expansion(length, options));
    schemaMessage =
        SchemaWriter.message(
            schema, DictionaryFields.declaredIds(schema.fields()), schemaReader.isBigEndian());
    readBlocks(reader, reader.getRef(root, DICTIONARIES));
    dictionaryCount = blocks.size();
    readBlocks(reader, reader.getRef(root, RECORD_BATCHES));
    requireBlocksBefore(position);
  }

  /** Whether a file's last bytes are those of a complete one. */
  public static boolean isTrailer(Bytes last) {
    return last.length() >= TRAILER_BYTES
        && Framing.hasFileMagicAt(last, last.length() - Framing.FILE_MAGIC.length());
  }

  /** Whether these bytes end with a whole footer, and not just with a name that is the magic. */
  public static boolean seemsToEnd(Bytes bytes) {
    if (!isTrailer(bytes)) {
      return false;
    }
    int room = bytes.length() - TRAILER_BYTES;
    return bytes.getInt(room) >= LEAST_BYTES && bytes.getInt(room) <= room;
  }

  /** The footer's length, from the trailer that ends {@code last}. It is at most {@code room}. */
  public static int length(Bytes last, long room, DecodeOptions options) {
    int length = last.getInt(last.length() - TRAILER_BYTES);
    if (length <= 0 || length > room) {
      throw ArrowException.Kind.MALFORMED.because(
          "the file's footer claims %d bytes, where there is room for %d", length, room);
    }
    Limits.checkMetadata(length, options);
    return length;
  }

  /** The footer and the trailer. */
  public static Bytes write(
      Schema schema,
      List<Long> dictionaryIds,
      List<Block> dictionaries,
      List<Block> batches,
      Metadata metadata) {
    var builder = new FlatBufferBuilder();
    int schemaTable = SchemaWriter.table(builder, schema, dictionaryIds, false);
    int dictionaryVector = writeBlocks(builder, dictionaries);
    int batchVector = writeBlocks(builder, batches);
    int pairs = KeyValues.write(builder, metadata);
    builder.startTable(SLOTS);
    builder.addOffset(CUSTOM_METADATA, pairs);
    builder.addOffset(SCHEMA, schemaTable);
    builder.addOffset(DICTIONARIES, dictionaryVector);
    builder.addOffset(RECORD_BATCHES, batchVector);
    builder.addI16(VERSION, MessageTable.V5, 0);
    var bytes = new BytesBuilder();
    bytes.append(Bytes.of(builder.finish(builder.endTable())));
    bytes.appendInt(bytes.length());
    bytes.append(Framing.FILE_MAGIC);
    return bytes.snapshot();
  }

  /** This footer and its trailer, for the same messages in other places. */
  public Bytes with(List<Block> dictionaries, List<Block> batches) {
    return write(
        schema, DictionaryFields.declaredIds(schema.fields()), dictionaries, batches, metadata);
  }

  /** The file's own metadata, which is not the schema's. */
  public Metadata metadata() {
    return metadata;
  }

  /** The schema, as the FlatBuffer of a message. Some writers put none at the file's start. */
  public Bytes schemaMessage() {
    return schemaMessage;
  }

  /** The dictionary batches, then the record batches. */
  public List<Block> blocks() {
    return blocks;
  }

  /** The record batches alone. */
  public List<Block> batchBlocks() {
    return blocks.subList(dictionaryCount, blocks.size());
  }

  /** Where in the file the footer starts. */
  public long position() {
    return position;
  }

  /** The footer's bytes, without the trailer. */
  public int size() {
    return length;
  }

  private void readBlocks(FlatReader reader, int vector) {
    for (int i = 0, count = reader.vectorLength(vector, BLOCK_BYTES); i < count; i++) {
      int at = reader.vectorStruct(vector, i, BLOCK_BYTES);
      blocks.add(
          new Block(
              reader.i64(at),
              reader.i32(at + BLOCK_METADATA_LENGTH_AT),
              reader.i64(at + BLOCK_BODY_LENGTH_AT)));
    }
  }

  private void requireBlocksBefore(long footerStart) {
    long unclaimed = footerStart;
    for (Block block : blocks) {
      if (block.offset < 0
          || block.offset > footerStart
          || block.metadataLength < Framing.PREFIX_BYTES
          || block.bodyLength < 0
          || block.bodyLength > footerStart - block.offset - block.metadataLength) {
        throw ArrowException.Kind.MALFORMED.because(
            "the footer lists %d + %d bytes at %d, but the file's messages end at %d",
            block.metadataLength, block.bodyLength, block.offset, footerStart);
      }
      unclaimed -= block.end() - block.offset;
      if (unclaimed < 0) {
        throw ArrowException.Kind.MALFORMED.because("the messages that the footer lists overlap");
      }
    }
  }

  private static int writeBlocks(FlatBufferBuilder builder, List<Block> blocks) {
    builder.startVector(BLOCK_BYTES, blocks.size(), Long.BYTES);
    for (int i = blocks.size() - 1; i >= 0; i--) {
      builder.prependI64(blocks.get(i).bodyLength);
      builder.prependI32(0); // padding
      builder.prependI32(blocks.get(i).metadataLength);
      builder.prependI64(blocks.get(i).offset);
    }
    return builder.endVector();
  }
}
