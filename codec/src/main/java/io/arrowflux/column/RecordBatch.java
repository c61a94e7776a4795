package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Columns of equal length, with their schema. A batch is a plain immutable value: it is never
 * closed, so it can be buffered, cached and passed between threads. Its memory is reused only by a
 * decoder that was asked to, and reading its values afterwards throws; see {@link #copy}.
 */
public final class RecordBatch {
  private static final int ROWS_IN_A_TABLE = 20;

  private final Schema schema;
  private final int rowCount;
  private final Metadata metadata;

  /** Filled on first use. Threads that race make equal columns, whose fields are all final. */
  private final @Nullable Column[] columns;

  private final IntFunction<Column> loader;

  RecordBatch(
      Schema schema,
      int rowCount,
      Metadata metadata,
      @Nullable Column[] columns,
      IntFunction<Column> loader) {
    this.schema = schema;
    this.rowCount = rowCount;
    this.metadata = metadata;
    this.columns = columns;
    this.loader = loader;
  }

  private RecordBatch(Schema schema, int rowCount, Metadata metadata, List<Column> columns) {
    this(schema, rowCount, metadata, new Column[columns.size()], columns::get);
  }

  /** A batch of the given columns; see {@link #of(Schema, List)}. */
  public static RecordBatch of(Schema schema, Column... columns) {
    return of(schema, List.of(columns));
  }

  /**
   * A batch of the given columns.
   *
   * @throws ArrowException if they differ in length, or do not match the schema
   */
  public static RecordBatch of(Schema schema, List<Column> columns) {
    if (columns.size() != schema.fields().size()) {
      throw ArrowException.Kind.MISMATCH.because(
          "expected %d columns, found %d", schema.fields().size(), columns.size());
    }
    for (int i = 0; i < columns.size(); i++) {
      requireMatch(schema.field(i), columns.get(i));
    }
    return ofEqualLengths(
        schema,
        columns.isEmpty() ? 0 : columns.get(0).length,
        Metadata.EMPTY,
        List.copyOf(columns));
  }

  static RecordBatch ofEqualLengths(
      Schema schema, int rowCount, Metadata metadata, List<Column> columns) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).length != rowCount) {
        throw ArrowException.Kind.MISMATCH
            .because("expected %d rows, found %d", rowCount, columns.get(i).length)
            .inField(schema.field(i).name());
      }
    }
    return new RecordBatch(schema, rowCount, metadata, columns);
  }

  /** An empty builder. */
  public static BatchBuilder builder(Schema schema) {
    return new BatchBuilder(schema);
  }

  /**
   * The rows of one or more batches, in order. Dictionaries are merged, and metadata is kept if all
   * batches have the same.
   *
   * @throws ArrowException if their fields differ, or indices or offsets cannot hold the result
   */
  public static RecordBatch concat(List<RecordBatch> batches) {
    if (batches.isEmpty()) {
      throw new IllegalArgumentException("no batches, so no schema");
    }
    return batches.size() == 1 ? batches.get(0) : Concat.batches(batches);
  }

  /** The columns' names and types. */
  public Schema schema() {
    return schema;
  }

  /** The number of rows. */
  public int rowCount() {
    return rowCount;
  }

  /** The metadata of this batch's own message. */
  public Metadata metadata() {
    return metadata;
  }

  /** The column at a position. */
  public Column column(int index) {
    Column column = columns[index];
    if (column == null) {
      column = loader.apply(index);
      columns[index] = column;
    }
    return column;
  }

  /**
   * The column with a name.
   *
   * @throws ArrowException listing the columns, if none or several have that name
   */
  public Column column(String name) {
    return column(schema.indexOf(name));
  }

  /** All columns, in order. */
  public List<Column> columns() {
    return mapColumns(column -> column);
  }

  /** The sum of the columns' {@link Column#byteSize}. */
  public long byteSize() {
    long total = 0;
    for (int i = 0; i < columns.length; i++) {
      total += column(i).byteSize();
    }
    return total;
  }

  /** The named columns, in the order given, without a copy. */
  public RecordBatch select(String... names) {
    return select(Stream.of(names).mapToInt(schema::indexOf).toArray());
  }

  /** The columns at the given positions, in the order given, without a copy. */
  public RecordBatch select(int... positions) {
    return new RecordBatch(
        schema.select(positions),
        rowCount,
        metadata,
        IntStream.of(positions).mapToObj(this::column).toList());
  }

  /** {@code count} rows from {@code from} on. They share this batch's memory, and keep it alive. */
  public RecordBatch slice(int from, int count) {
    Objects.checkFromIndexSize(from, count, rowCount);
    return count == rowCount
        ? this
        : new RecordBatch(schema, count, metadata, mapColumns(column -> column.slice(from, count)));
  }

  /**
   * An equal batch in memory of its own, but for its dictionaries, which stay shared. It outlives
   * the scope of a decoder that reuses memory, and a slice's copy lets go of the other rows.
   */
  public RecordBatch copy() {
    return builder(schema).addRows(this).build();
  }

  /** The rows whose position passes a test, which is called once per row, in order. */
  public RecordBatch filter(IntPredicate keep) {
    return keep(Filter.rows(rowCount, keep));
  }

  /**
   * The rows in which a boolean column is true. A null counts as false.
   *
   * @throws ArrowException if it has another length or type
   */
  public RecordBatch filter(Column mask) {
    if (mask.length != rowCount) {
      throw ArrowException.Kind.MISMATCH.because(
          "expected a mask of %d rows, found %d", rowCount, mask.length);
    }
    return keep(Filter.rows(mask));
  }

  /** A copy of the rows at some positions, in the order given. They may repeat. */
  public RecordBatch take(int... rows) {
    int[] checked = rows.clone();
    for (int row : checked) {
      Objects.checkIndex(row, rowCount);
    }
    return gather(checked);
  }

  /**
   * The rows in order of the first key, then of the second, and so on. Equal rows keep their order.
   * Text goes by code point, lists and structs element by element, and an ordered dictionary by its
   * own order.
   */
  public RecordBatch sort(SortKey... keys) {
    return gather(Sort.rows(this, keys));
  }

  /** A batch for each key, in the order in which the keys first appear. */
  public List<RecordBatch> partition(String... keyColumns) {
    return List.copyOf(Split.byKey(this, keyColumns).values());
  }

  /**
   * So many batches, some maybe empty. A row's position among them is a hash of its key, which is
   * the same for equal values in any layout, JVM and release.
   */
  public List<RecordBatch> partition(int count, String... keyColumns) {
    Map<Integer, RecordBatch> parts = Split.byHash(this, count, keyColumns);
    RecordBatch empty = slice(0, 0);
    return IntStream.range(0, count).mapToObj(part -> parts.getOrDefault(part, empty)).toList();
  }

  /**
   * These rows under another schema. Columns are matched by name and {@link Column#cast cast};
   * extra ones are dropped, and a missing one that is nullable is filled with nulls.
   *
   * @throws ArrowException naming the field, and the row and value that would change
   */
  public RecordBatch conformTo(Schema target) {
    return new Conform(schema, target).apply(this, 0);
  }

  /** This batch with one column under another name, without a copy. */
  public RecordBatch rename(String name, String newName) {
    return new RecordBatch(schema.rename(name, newName), rowCount, metadata, columns, loader);
  }

  /** This batch without the named columns, without a copy. */
  public RecordBatch drop(String... names) {
    Set<Integer> dropped = Stream.of(names).map(schema::indexOf).collect(Collectors.toSet());
    return select(IntStream.range(0, columns.length).filter(i -> !dropped.contains(i)).toArray());
  }

  /** The first 20 rows; see {@link #toTable(int)}. */
  public String toTable() {
    return toTable(ROWS_IN_A_TABLE);
  }

  /**
   * The first rows as an aligned table for people, with long values and many columns cut, and
   * control characters escaped.
   */
  public String toTable(int maxRows) {
    return TableText.of(this, Math.max(0, maxRows));
  }

  /**
   * This batch with a column in place of the one with the same name, or else at the end.
   *
   * @throws ArrowException if the column has another length, or does not match the field
   */
  public RecordBatch withColumn(Field field, Column column) {
    requireMatch(field, column);
    Schema changed = schema.withField(field);
    int position = changed.indexOf(field.name());
    List<Column> all =
        IntStream.range(0, changed.fields().size())
            .mapToObj(i -> i == position ? column : column(i))
            .toList();
    return ofEqualLengths(changed, rowCount, metadata, all);
  }

  /** This batch with other metadata, which the encoder writes into its message. */
  public RecordBatch withMetadata(Metadata metadata) {
    return new RecordBatch(
        schema, rowCount, Objects.requireNonNull(metadata, "metadata"), columns, loader);
  }

  /** Whether the other batch has an equal schema, metadata and columns. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RecordBatch that
        && rowCount == that.rowCount
        && schema.equals(that.schema)
        && metadata.equals(that.metadata)
        && columns().equals(that.columns());
  }

  @Override
  public int hashCode() {
    return Objects.hash(schema, rowCount, metadata, columns());
  }

  @Override
  public String toString() {
    return rowCount + " rows of " + schema;
  }

  private List<Column> mapColumns(UnaryOperator<Column> change) {
    return IntStream.range(0, columns.length).mapToObj(i -> change.apply(column(i))).toList();
  }

  /** For rising positions. */
  RecordBatch keep(int[] rows) {
    return rows.length == rowCount ? this : gather(rows);
  }

  private RecordBatch gather(int[] rows) {
    return new RecordBatch(
        schema, rows.length, metadata, mapColumns(column -> Take.rows(column, rows)));
  }

  private static void requireMatch(Field field, Column column) {
    if (!column.type.equals(field.type())) {
      throw ArrowException.Kind.MISMATCH
          .because("expected a column of %s, found %s", field.type(), column.type)
          .inField(field.name());
    }
    if (!field.nullable() && column.invalidCount() > 0) {
      throw ArrowException.Kind.MISMATCH
          .because("the field is not nullable, but its column has nulls")
          .inField(field.name());
    }
  }
}
