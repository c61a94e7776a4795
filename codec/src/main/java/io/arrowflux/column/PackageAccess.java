package io.arrowflux.column;

import io.arrowflux.column.internal.BufferSink;
import io.arrowflux.column.internal.BufferSource;
import io.arrowflux.column.internal.ColumnAccess;
import io.arrowflux.column.internal.Dictionary;
import io.arrowflux.column.internal.DictionaryMerger;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Opens this package to the IPC reader and writer, and to the stream operators. */
final class PackageAccess extends ColumnAccess {
  @Override
  public Column read(Field field, BufferSource source) {
    return Layout.read(field, source);
  }

  @Override
  public void write(Column column, BufferSink sink) {
    column.write(sink);
  }

  @Override
  public int bufferCount(DataType type) {
    return Layout.of(type).bufferCount;
  }

  @Override
  public long plainBitWidth(DataType type) {
    return switch (Layout.of(type)) {
      case BOOL -> 1;
      case FIXED_WIDTH -> (long) Byte.SIZE * FixedWidthColumn.widthOf(type);
      default -> -1;
    };
  }

  @Override
  public RecordBatch lazyBatch(
      Schema schema,
      int rows,
      Metadata metadata,
      @Nullable Column[] columns,
      IntFunction<Column> loader) {
    return new RecordBatch(schema, rows, metadata, columns, loader);
  }

  @Override
  public void copyTexts(Column column, int from, @Nullable String[] target, int count) {
    Bulk.texts((BinaryColumn) column, from, target, count);
  }

  @Override
  public void appendTexts(ColumnBuilder builder, @Nullable String[] texts, int chars) {
    ((BinaryColumn.Builder) builder).appendTexts(texts, chars);
  }

  @Override
  public Column snapshot(ColumnBuilder builder) {
    return builder.build(Finish.SNAPSHOT);
  }

  @Override
  public void truncate(BatchBuilder builder, int rows) {
    builder.truncate(rows);
  }

  @Override
  public Dictionary dictionaryOf(DictionaryColumn column) {
    return column.dictionary;
  }

  @Override
  public DictionaryMerger newMerger(DataType.Dictionary type) {
    return new MergedDictionary(type);
  }

  @Override
  public DictionaryColumn trimmed(DictionaryColumn column, boolean always) {
    return always || Trim.isWorthwhile(column) ? Trim.dictionary(column) : column;
  }

  @Override
  public BiFunction<RecordBatch, Long, RecordBatch> conformer(Schema from, Schema to) {
    return new Conform(from, to)::apply;
  }

  @Override
  public Map<?, RecordBatch> split(RecordBatch batch, int hashed, String... keys) {
    return hashed == 0 ? Split.byKey(batch, keys) : Split.byHash(batch, hashed, keys);
  }
}
