package io.arrowflux.handmade;

import com.google.flatbuffers.FlatBufferBuilder;
import io.arrowflux.testing.Streams;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;

/** Builds one schema from offsets, so that it may be impossible, or share its parts. */
public final class RawSchema {
  public final FlatBufferBuilder builder = new FlatBufferBuilder();
  public short endianness;

  /** A vector of key-value pairs, or 0. */
  public int metadata;

  private final int emptyTable = table();

  /** A table of 32-bit fields, whose low bytes also serve for narrower ones. Null is absent. */
  public int table(Integer... slots) {
    builder.startTable(slots.length);
    for (int slot = 0; slot < slots.length; slot++) {
      if (slots[slot] != null) {
        builder.addInt(slot, slots[slot], ~slots[slot]);
      }
    }
    return builder.endTable();
  }

  /** A null name is absent. */
  public int field(String name, byte tag, int type, int... children) {
    int text = name == null ? 0 : builder.createString(name);
    return Field.createField(builder, text, true, tag, type, 0, vector(children), 0);
  }

  public int struct(String name, int... children) {
    return field(name, Type.Struct_, emptyTable, children);
  }

  /** Text, encoded with the index type left out. */
  public int dictionary(long id) {
    int encoding = DictionaryEncoding.createDictionaryEncoding(builder, id, 0, false, (short) 0);
    return Field.createField(builder, 0, false, Type.Utf8, 0, encoding, 0, 0);
  }

  public int pair(String key, String value) {
    return KeyValue.createKeyValue(builder, builder.createString(key), builder.createString(value));
  }

  public int vector(int... tables) {
    return tables.length == 0 ? 0 : builder.createVectorOfTables(tables);
  }

  /** The framed message. */
  public byte[] stream(int... fields) {
    return RawMessage.of(builder, MessageHeader.Schema, schema(fields)).framed();
  }

  /** A file of nothing but a footer, which has no version, as old ones have not. */
  public byte[] file(int... fields) {
    builder.finish(Footer.createFooter(builder, (short) 0, schema(fields), 0, 0, 0));
    byte[] footer = builder.sizedByteArray();
    return Streams.concat(
        Wire.text("ARROW1\0\0"), footer, Wire.ints(footer.length), Wire.text("ARROW1"));
  }

  public static int[] times(int count, int table) {
    return IntStream.generate(() -> table).limit(count).toArray();
  }

  private int schema(int... fields) {
    return Schema.createSchema(builder, endianness, vector(fields), metadata, 0);
  }
}
