package io.arrowflux.ipc.format;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flatbuf.FlatBufferBuilder;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.Iterator;
import java.util.List;

/** Writes a {@code Schema} table. The mirror of {@link SchemaReader}. */
public final class SchemaWriter {
  private final FlatBufferBuilder builder;
  private final Iterator<Long> dictionaryIds;

  private SchemaWriter(FlatBufferBuilder builder, List<Long> dictionaryIds) {
    this.builder = builder;
    this.dictionaryIds = dictionaryIds.iterator();
  }

  /**
   * A whole message's FlatBuffer.
   *
   * @param dictionaryIds one for each field that {@link DictionaryFields#atAnyDepth} lists
   */
  public static Bytes message(Schema schema, List<Long> dictionaryIds, boolean bigEndian) {
    var builder = new FlatBufferBuilder();
    int table = table(builder, schema, dictionaryIds, bigEndian);
    return Bytes.of(MessageTable.write(builder, MessageTable.SCHEMA_TAG, table, 0, Metadata.EMPTY));
  }

  static int table(
      FlatBufferBuilder builder, Schema schema, List<Long> dictionaryIds, boolean bigEndian) {
    int fields = new SchemaWriter(builder, dictionaryIds).fields(schema.fields());
    int metadata = KeyValues.write(builder, schema.metadata());
    builder.startTable(SchemaSlots.SCHEMA_SLOTS);
    builder.addOffset(SchemaSlots.SCHEMA_FIELDS, fields);
    builder.addOffset(SchemaSlots.SCHEMA_METADATA, metadata);
    builder.addI16(
        SchemaSlots.SCHEMA_ENDIANNESS,
        bigEndian ? SchemaSlots.BIG_ENDIAN : SchemaSlots.LITTLE_ENDIAN,
        SchemaSlots.LITTLE_ENDIAN);
    return builder.endTable();
  }

  private int fields(List<Field> fields) {
    int[] tables = new int[fields.size()];
    for (int i = 0; i < tables.length; i++) {
      try {
        tables[i] = field(fields.get(i));
      } catch (ArrowException e) {
        throw e.inField(fields.get(i).name());
      }
    }
    return builder.createOffsetVector(tables);
  }

  private int field(Field field) {
    DataType values = field.type();
    int encoding = 0;
    if (values instanceof DataType.Dictionary dictionary) {
      encoding = encoding(dictionary);
      values = dictionary.values();
    }
    int children = fields(childrenOf(values));
    TypeWriter.Written type = TypeWriter.write(builder, values);
    int metadata = KeyValues.write(builder, field.metadata());
    int name = builder.createString(field.name());
    builder.startTable(SchemaSlots.FIELD_SLOTS);
    builder.addOffset(SchemaSlots.FIELD_NAME, name);
    builder.addOffset(SchemaSlots.FIELD_TYPE, type.table());
    builder.addOffset(SchemaSlots.FIELD_DICTIONARY, encoding);
    builder.addOffset(SchemaSlots.FIELD_CHILDREN, children);
    builder.addOffset(SchemaSlots.FIELD_METADATA, metadata);
    builder.addU8(SchemaSlots.FIELD_TYPE_TAG, type.tag(), 0);
    builder.addBool(SchemaSlots.FIELD_NULLABLE, field.nullable(), false);
    return builder.endTable();
  }

  /** Whatever the type says, the format has no nullable entries, keys or run ends. */
  private static List<Field> childrenOf(DataType type) {
    if (type instanceof DataType.MapOf map) {
      return List.of(
          required(map.entries().withType(DataType.structOf(required(map.key()), map.value()))));
    }
    return type instanceof DataType.RunEndEncoded runs
        ? List.of(required(runs.runEnds()), runs.values())
        : type.children();
  }

  private static Field required(Field field) {
    return new Field(field.name(), field.type(), false, field.metadata());
  }

  private int encoding(DataType.Dictionary dictionary) {
    int indexType = TypeWriter.write(builder, dictionary.indices()).table();
    builder.startTable(SchemaSlots.DICTIONARY_SLOTS);
    builder.addI64(SchemaSlots.DICTIONARY_ID, dictionaryIds.next(), 0);
    builder.addOffset(SchemaSlots.DICTIONARY_INDEX_TYPE, indexType);
    builder.addBool(SchemaSlots.DICTIONARY_ORDERED, dictionary.ordered(), false);
    return builder.endTable();
  }
}
