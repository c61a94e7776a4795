package io.arrowflux.column.internal;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The way into the column package's private parts, which keeps them off the public API. */
public abstract class ColumnAccess {
  private static @Nullable ColumnAccess instance;

  /** Called once, as {@link Column} is initialised. */
  public static void install(ColumnAccess access) {
    instance = access;
  }

  public static ColumnAccess get() {
    return Holder.ACCESS;
  }

  /** Reads and checks one field, with its children. */
  public abstract Column read(Field field, BufferSource source);

  /** Writes a column's own rows, and nothing else that its buffers hold. */
  public abstract void write(Column column, BufferSink sink);

  /** The buffers that a field of this type has itself, not counting a view's data buffers. */
  public abstract int bufferCount(DataType type);

  /** The bits per value, if the type has only a validity and a values buffer; else -1. */
  public abstract long plainBitWidth(DataType type);

  /** A batch whose null columns {@code loader} makes on first use. Nothing is checked. */
  public abstract RecordBatch lazyBatch(
      Schema schema,
      int rows,
      Metadata metadata,
      @Nullable Column[] columns,
      IntFunction<Column> loader);

  /** Fills the start of an array from a column of text with offsets. */
  public abstract void copyTexts(Column column, int from, @Nullable String[] target, int count);

  /** Appends to a builder of text with offsets, given how long the texts are together. */
  public abstract void appendTexts(ColumnBuilder builder, @Nullable String[] texts, int chars);

  /** What a builder holds so far. */
  public abstract Column snapshot(ColumnBuilder builder);

  /** Keeps a builder's first rows, and nothing of an unfinished one. None was built yet. */
  public abstract void truncate(BatchBuilder builder, int rows);

  public abstract Dictionary dictionaryOf(DictionaryColumn column);

  public abstract DictionaryMerger newMerger(DataType.Dictionary type);

  /** With only the values that it uses: always, or if the others cost more than its rows do. */
  public abstract DictionaryColumn trimmed(DictionaryColumn column, boolean always);

  /** Conforms batches of one schema to another, given the number of each one's first row. */
  public abstract BiFunction<RecordBatch, Long, RecordBatch> conformer(Schema from, Schema to);

  /** The parts that have rows: so many by hash, or for 0 one under an identifier of each key. */
  public abstract Map<?, RecordBatch> split(RecordBatch batch, int hashed, String... keys);

  private static final class Holder {
    static final ColumnAccess ACCESS = load();

    private static ColumnAccess load() {
      try {
        MethodHandles.lookup().ensureInitialized(Column.class);
      } catch (IllegalAccessException e) {
        throw new LinkageError("Column is public", e);
      }
      return Objects.requireNonNull(instance);
    }
  }
}
