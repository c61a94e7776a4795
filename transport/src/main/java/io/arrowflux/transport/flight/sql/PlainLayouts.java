package io.arrowflux.transport.flight.sql;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Converts results to plain layouts, because Arrow's JDBC driver shows a dictionary's indices in
 * place of its values, and fails on the newer layouts.
 */
final class PlainLayouts {
  private PlainLayouts() {}

  /** Column by column, since a result may have several of one name. */
  static ArrowStream of(ArrowStream stream) {
    Schema plain = of(stream.schema());
    List<Field> given = stream.schema().fields();
    return plain.equals(stream.schema())
        ? stream
        : ArrowStream.of(
            plain,
            stream
                .batches()
                .map(
                    batch ->
                        RecordBatch.of(
                            plain,
                            IntStream.range(0, given.size())
                                .mapToObj(
                                    i -> of(given.get(i), batch.column(i), plain.field(i).type()))
                                .toList())));
  }

  /** A UUID is text, as a database's own client shows it. */
  static Schema of(Schema schema) {
    return Schema.of(
            schema.fields().stream()
                .map(
                    field ->
                        isUuid(field)
                            ? new Field(
                                field.name(), DataType.UTF8, field.nullable(), Metadata.EMPTY)
                            : of(field))
                .toList())
        .withMetadata(schema.metadata());
  }

  private static Column of(Field field, Column values, DataType plain) {
    if (!isUuid(field)) {
      return values.cast(plain);
    }
    ColumnBuilder texts = ColumnBuilder.of(plain);
    for (int row = 0; row < values.length(); row++) {
      byte[] bytes = values.getBytes(row);
      texts.appendString(
          bytes == null
              ? null
              : new UUID(
                      ByteBuffer.wrap(bytes).getLong(), ByteBuffer.wrap(bytes).getLong(Long.BYTES))
                  .toString());
    }
    return texts.build();
  }

  private static boolean isUuid(Field field) {
    return field.extension().equals(Optional.of(Extension.UUID));
  }

  private static Field of(Field field) {
    boolean encoded =
        field.type() instanceof DataType.Dictionary
            || field.type() instanceof DataType.RunEndEncoded;
    // Dictionary and run-end encoded columns may hold their nulls among the values, so the plain
    // column must be nullable.
    return new Field(
        field.name(),
        of(field.type()),
        field.nullable() || (encoded && !field.name().equals("key")),
        field.metadata());
  }

  private static DataType of(DataType type) {
    if (type instanceof DataType.Dictionary coded) {
      return of(coded.values());
    } else if (type instanceof DataType.RunEndEncoded runs) {
      return of(runs.values().type());
    } else if (type instanceof DataType.Utf8) {
      return DataType.UTF8;
    } else if (type instanceof DataType.Binary) {
      return DataType.BINARY;
    } else if (type.equals(DataType.FLOAT16)) {
      return DataType.FLOAT32;
    } else if (type instanceof DataType.Decimal decimal && decimal.bitWidth() < 128) {
      return new DataType.Decimal(decimal.precision(), decimal.scale());
    } else if (type instanceof DataType.ListOf || type instanceof DataType.ListView) {
      return new DataType.ListOf(of(type.children().get(0)), false);
    } else if (type instanceof DataType.FixedSizeList list) {
      return new DataType.FixedSizeList(of(list.element()), list.size());
    } else if (type instanceof DataType.MapOf map) {
      return new DataType.MapOf(of(map.entries()), map.keysSorted());
    }
    return type instanceof DataType.Struct
        ? new DataType.Struct(type.children().stream().map(PlainLayouts::of).toList())
        : type;
  }

  /**
   * The driver binds milliseconds, whatever unit it is told. Other clients bind in units of their
   * own.
   */
  static Schema ofParameters(Schema schema) {
    return Schema.of(
        schema.fields().stream()
            .map(
                field ->
                    field.type() instanceof DataType.Timestamp at
                        ? field.withType(
                            new DataType.Timestamp(TimeUnit.MILLISECOND, at.timezone()))
                        : field.type() instanceof DataType.Time
                            ? field.withType(new DataType.Time(TimeUnit.MILLISECOND))
                            : field)
            .toList());
  }
}
