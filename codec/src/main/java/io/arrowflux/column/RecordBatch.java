package io.arrowflux.column;

import io.arrowflux.compute.Concat;
import io.arrowflux.compute.Conform;
import io.arrowflux.compute.Filter;
import io.arrowflux.compute.Sort;
import io.arrowflux.compute.Split;
import io.arrowflux.compute.Take;
import io.arrowflux.compute.Trim;
import io.arrowflux.error.ArrowException;
import io.arrowflux.error.internal.Printable;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.Layout;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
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

  final BatchColumns columns;

  RecordBatch(Schema schema, int rowCount, Metadata metadata, BatchColumns columns) {
    this.schema = schema;
    this.rowCount = rowCount;
    this.metadata = metadata;
    this.columns = columns;
  }

  RecordBatch(Schema schema, int rowCount, Metadata metadata, List<Layout> layouts) {
    this(schema, rowCount, metadata, new BatchColumns.Kept(layouts));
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
        columns.isEmpty() ? 0 : columns.get(0).length(),
        Metadata.EMPTY,
        columns.stream().map(column -> column.layout).toList());
  }

  static RecordBatch ofEqualLengths(
      Schema schema, int rowCount, Metadata metadata, List<Layout> columns) {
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
    RecordBatch first = batches.get(0);
    if (batches.size() == 1) {
      return first;
    }
    Metadata metadata = first.metadata;
    long rows = 0;
    Layout[][] pieces = new Layout[first.width()][batches.size()];
    int piece = 0;
    for (RecordBatch batch : batches) {
      first.schema.requireSameFields(batch.schema);
      metadata = metadata.equals(batch.metadata) ? metadata : Metadata.EMPTY;
      rows += batch.rowCount;
      for (int i = 0; i < pieces.length; i++) {
        pieces[i][piece] = batch.layout(i);
      }
      piece++;
    }
    if (rows > Integer.MAX_VALUE) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "a column holds at most %d values", Integer.MAX_VALUE);
    }
    return new RecordBatch(
        first.schema, (int) rows, metadata, Concat.columns(first.schema.fields(), pieces));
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
    return columns.column(index);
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
    return IntStream.range(0, width()).mapToObj(this::column).toList();
  }

  /**
   * The sum of the columns' {@link Column#byteSize}. A dictionary that several share counts once.
   */
  public long byteSize() {
    List<Layout> layouts = layouts();
    long total = Dictionary.bytesIn(layouts);
    for (Layout layout : layouts) {
      total += layout.ownBytes();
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
        BatchColumns.Kept.of(IntStream.of(positions).mapToObj(this::column).toList()));
  }

  /** {@code count} rows from {@code from} on. They share this batch's memory, and keep it alive. */
  public RecordBatch slice(int from, int count) {
    Objects.checkFromIndexSize(from, count, rowCount);
    return count == rowCount
        ? this
        : new RecordBatch(schema, count, metadata, mapColumns(column -> column.slice(from, count)));
  }

  /**
   * An equal batch in its own memory. Only the dictionaries stay shared. The copy stays valid after
   * a decoder reuses its memory, and the copy of a slice no longer keeps the rows outside the slice
   * alive.
   */
  public RecordBatch copy() {
    return new RecordBatch(schema, rowCount, metadata, mapColumns(Take::copy));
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
    if (mask.length() != rowCount) {
      throw ArrowException.Kind.MISMATCH.because(
          "expected a mask of %d rows, found %d", rowCount, mask.length());
    }
    return keep(Filter.rows(mask.layout));
  }

  /**
   * The rows in which a test is true. A null counts as false.
   *
   * @throws ArrowException if the test does not suit the columns, or fails in a row
   */
  public RecordBatch filter(Expr test) {
    return keep(Filter.rows(test.term.bindTest(schema).evaluate(this::layout, rowCount, 0)));
  }

  /**
   * This batch with a computed, nullable column, in place of the one with the same name or else at
   * the end.
   *
   * @throws ArrowException if the expression does not suit the columns, or fails in a row
   */
  public RecordBatch withColumn(String name, Expr value) {
    Layout computed = value.term.bind(schema).evaluate(this::layout, rowCount, 0);
    return withColumn(Field.nullable(name, computed.type), Column.over(computed));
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
    return gather(
        Sort.rows(
            rowCount,
            Stream.of(keys)
                .map(
                    key ->
                        new Sort.Key(
                            layout(schema.indexOf(key.column)), key.descending, key.nullsFirst))
                .toList()));
  }

  /** A batch for each key, in the order in which the keys first appear. */
  public List<RecordBatch> partition(String... keyColumns) {
    return Split.byKey(select(keyColumns).layouts()).values().stream().map(this::part).toList();
  }

  /**
   * Splits the rows into {@code count} batches, some of which may be empty. A hash of a row's key
   * chooses its batch. Equal values have the same hash in any layout, JVM and release.
   */
  public List<RecordBatch> partition(int count, String... keyColumns) {
    Map<Integer, int[]> parts = Split.byHash(select(keyColumns).layouts(), count);
    RecordBatch empty = part(new int[0]);
    return IntStream.range(0, count)
        .mapToObj(parts::get)
        .map(rows -> rows == null ? empty : part(rows))
        .toList();
  }

  /**
   * These rows under another schema. Columns are matched by name and {@link Column#cast cast};
   * extra ones are dropped, and a missing one that is nullable is filled with nulls.
   *
   * @throws ArrowException naming the field, and the row and value that would change
   */
  public RecordBatch conformTo(Schema target) {
    return conformTo(target, RoundingMode.UNNECESSARY);
  }

  /**
   * As {@link #conformTo(Schema)}, and rounds as {@link Column#cast(DataType, RoundingMode)} does.
   */
  public RecordBatch conformTo(Schema target, RoundingMode rounding) {
    return new RecordBatch(
        target,
        rowCount,
        metadata,
        new Conform(schema, target, rounding).apply(this::layout, rowCount, 0));
  }

  /** This batch with one column under another name, without a copy. */
  public RecordBatch rename(String name, String newName) {
    return new RecordBatch(schema.rename(name, newName), rowCount, metadata, columns);
  }

  /** This batch without the named columns, without a copy. */
  public RecordBatch drop(String... names) {
    Set<Integer> dropped = Stream.of(names).map(schema::indexOf).collect(Collectors.toSet());
    return select(IntStream.range(0, width()).filter(i -> !dropped.contains(i)).toArray());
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
    List<Layout> all =
        IntStream.range(0, changed.fields().size())
            .mapToObj(i -> i == position ? column.layout : layout(i))
            .toList();
    return ofEqualLengths(changed, rowCount, metadata, all);
  }

  /** This batch with other metadata, which the encoder writes into its message. */
  public RecordBatch withMetadata(Metadata metadata) {
    return new RecordBatch(schema, rowCount, Objects.requireNonNull(metadata, "metadata"), columns);
  }

  /**
   * Says where another batch first differs from this one, for a test's message. It is empty if they
   * are equal.
   *
   * <pre>{@code
   * assertEquals(Optional.empty(), expected.firstDifference(actual));
   * }</pre>
   */
  public Optional<String> firstDifference(RecordBatch other) {
    return Optional.ofNullable(Difference.between(this, other)).map(Printable::of);
  }

  /** Whether the other batch has an equal schema, metadata and columns. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RecordBatch that
        && rowCount == that.rowCount
        && schema.equals(that.schema)
        && metadata.equals(that.metadata)
        && layouts().equals(that.layouts());
  }

  @Override
  public int hashCode() {
    return Objects.hash(schema, rowCount, metadata, layouts());
  }

  @Override
  public String toString() {
    return rowCount + " rows of " + schema;
  }

  Layout layout(int index) {
    return columns.layout(index);
  }

  List<Layout> layouts() {
    return mapColumns(layout -> layout);
  }

  /**
   * The rows of one partition, with large dictionaries trimmed to the values in use. Otherwise
   * every partition would carry the whole dictionary.
   */
  RecordBatch part(int[] rows) {
    boolean all = rows.length == rowCount;
    return new RecordBatch(
        schema,
        rows.length,
        metadata,
        mapColumns(
            column -> Trim.all(all ? column : Take.rows(column, rows), Trim::outweighsItsRows)));
  }

  List<Layout> mapColumns(UnaryOperator<Layout> change) {
    var changed = new Layout[width()];
    Arrays.setAll(changed, i -> change.apply(layout(i)));
    return Arrays.asList(changed);
  }

  private int width() {
    return schema.fields().size();
  }

  /** The rows at the given positions, which must be in ascending order. */
  private RecordBatch keep(int[] rows) {
    return rows.length == rowCount ? this : gather(rows);
  }

  private RecordBatch gather(int[] rows) {
    return new RecordBatch(
        schema, rows.length, metadata, mapColumns(column -> Take.rows(column, rows)));
  }

  private static void requireMatch(Field field, Column column) {
    if (!column.type().equals(field.type())) {
      throw ArrowException.Kind.MISMATCH
          .because("expected a column of %s, found %s", field.type(), column.type())
          .inField(field.name());
    }
    if (!field.nullable() && column.layout.invalidCount() > 0) {
      throw ArrowException.Kind.MISMATCH
          .because("the field is not nullable, but its column has nulls")
          .inField(field.name());
    }
  }
}
