package io.arrowflux.ipc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.ArrayList;
import java.util.List;

/** Reads a {@code Schema} table, within the limits on depth and expansion. */
public final class SchemaReader {
  private final FlatReader reader;
  private final int table;
  private final int maxDepth;
  private final Expansion expansion;

  public SchemaReader(MessageTable message, DecodeOptions options) {
    this(message.reader, message.header, options);
  }

  SchemaReader(FlatReader reader, int table, DecodeOptions options) {
    this.reader = reader;
    this.table = table;
    maxDepth = options.maxNestingDepth();
    expansion = new Expansion(reader.size(), options);
  }

  public boolean isBigEndian() {
    int endianness = reader.getI16(table, SchemaSlots.SCHEMA_ENDIANNESS, SchemaSlots.LITTLE_ENDIAN);
    if (endianness != SchemaSlots.LITTLE_ENDIAN && endianness != SchemaSlots.BIG_ENDIAN) {
      throw ArrowException.Kind.MALFORMED.because(
          "the schema has the unknown byte order %d", endianness);
    }
    return endianness == SchemaSlots.BIG_ENDIAN;
  }

  public Schema read() {
    return Schema.of(fields(reader.getRef(table, SchemaSlots.SCHEMA_FIELDS), 1))
        .withMetadata(metadata(table, SchemaSlots.SCHEMA_METADATA));
  }

  private List<Field> fields(int vector, int depth) {
    int count = reader.vectorLength(vector);
    if (count > 0 && depth > maxDepth) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "fields nest more than %d deep; the option is maxNestingDepth", maxDepth);
    }
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      fields.add(field(reader.vectorTable(vector, i), depth));
    }
    return fields;
  }

  private Field field(int field, int depth) {
    expansion.addTable();
    String name = new String(expansion.readText(reader, field, SchemaSlots.FIELD_NAME), UTF_8);
    try {
      List<Field> children = fields(reader.getRef(field, SchemaSlots.FIELD_CHILDREN), depth + 1);
      DataType values =
          new TypeReader(reader, reader.getRef(field, SchemaSlots.FIELD_TYPE), expansion)
              .read(reader.getU8(field, SchemaSlots.FIELD_TYPE_TAG, 0), children);
      int encoding = reader.getRef(field, SchemaSlots.FIELD_DICTIONARY);
      return new Field(
          name,
          encoding == 0 ? values : dictionary(encoding, values),
          reader.getBool(field, SchemaSlots.FIELD_NULLABLE, false),
          metadata(field, SchemaSlots.FIELD_METADATA));
    } catch (ArrowException e) {
      throw e.inField(name);
    } catch (IllegalArgumentException impossibleType) {
      throw ArrowException.Kind.MALFORMED
          .because("%s", String.valueOf(impossibleType.getMessage()))
          .inField(name);
    }
  }

  private DataType dictionary(int encoding, DataType values) {
    expansion.addDictionary();
    int indexType = reader.getRef(encoding, SchemaSlots.DICTIONARY_INDEX_TYPE);
    return new DataType.Dictionary(
        indexType == 0 ? DataType.INT32 : new TypeReader(reader, indexType, expansion).integer(),
        values,
        reader.getBool(encoding, SchemaSlots.DICTIONARY_ORDERED, false),
        reader.getI64(encoding, SchemaSlots.DICTIONARY_ID, 0));
  }

  private Metadata metadata(int owner, int slot) {
    return KeyValues.read(reader, reader.getRef(owner, slot), expansion);
  }
}
