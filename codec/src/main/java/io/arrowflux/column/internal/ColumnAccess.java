package io.arrowflux.column.internal;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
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

  /** What a builder holds so far. */
  public abstract Column build(ColumnBuilder builder, Finish finish);

  /** Keeps a builder's first rows, and nothing of an unfinished one. None was built yet. */
  public abstract void truncate(BatchBuilder builder, int rows);

  public abstract void truncate(ColumnBuilder builder, int rows);

  public abstract Dictionary dictionaryOf(DictionaryColumn column);

  /** A key that two rows of one type share exactly if their values are the same. */
  public abstract String keyOf(Column column, int row);

  /** A later row up to which this row's value is known to repeat. */
  public abstract int repeatsUntil(Column column, int row);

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
