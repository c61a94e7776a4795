package io.arrowflux.sql.load;

import io.arrowflux.column.Column;
import io.arrowflux.error.ArrowException;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.session.Session;
import io.arrowflux.value.Misfit;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Writes rows as batches of INSERT statements with bound values. */
record InsertStatements(
    Session session, Dialect dialect, String table, List<ColumnFit> fits, List<Integer> key) {
  /** Bounds what a driver holds at once. */
  private static final int VALUES_PER_EXECUTION = 8192;

  Mono<Void> write(List<Column> columns, long firstRow) {
    int[] rows =
        key.isEmpty()
            ? IntStream.range(0, columns.get(0).length()).toArray()
            : lastOfEachKey(columns, firstRow);
    List<Mono<Void>> executions = new ArrayList<>();
    for (int from = 0; from < rows.length; ) {
      int left = Math.min(rows.length - from, Math.max(1, VALUES_PER_EXECUTION / fits.size()));
      // A power of two limits the number of distinct statements, since some drivers cache every
      // one.
      int rowsEach =
          Integer.highestOneBit(
              Math.min(left, Math.max(1, dialect.valuesPerStatement() / fits.size())));
      int[] run = Arrays.copyOfRange(rows, from, from + left / rowsEach * rowsEach);
      executions.add(
          Mono.defer(
              () ->
                  session.execute(
                      sql(rowsEach), () -> bindings(columns, run, rowsEach, firstRow))));
      from += run.length;
    }
    return Flux.concat(executions).then();
  }

  String sql(int rows) {
    var values = new StringJoiner(", ");
    for (int row = 0; row < rows; row++) {
      var one = new StringJoiner(", ", "(", ")");
      for (int i = 0; i < fits.size(); i++) {
        one.add(
            dialect.placeholder(fits.get(i).target.type(), session.marker(row * fits.size() + i)));
      }
      values.add(one.toString());
    }
    List<String> names = fits.stream().map(fit -> dialect.quoted(fit.target.name())).toList();
    return key.isEmpty()
        ? dialect.insert(table, names, values.toString())
        : dialect.upsert(table, names, key.stream().map(names::get).toList(), values.toString());
  }

  /**
   * The last row of each key, in order. Earlier rows are dropped, because some databases refuse a
   * statement that changes one row twice.
   */
  private int[] lastOfEachKey(List<Column> columns, long firstRow) {
    Map<List<Object>, Integer> last = new LinkedHashMap<>();
    for (int row = 0; row < columns.get(0).length(); row++) {
      List<Object> values = new ArrayList<>(key.size());
      for (int i : key) {
        Object value = columns.get(i).get(row);
        if (value == null) {
          throw fits.get(i).unfit(firstRow + row, new Misfit("a key cannot be null"));
        }
        values.add(value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
      }
      last.put(values, row);
    }
    return last.values().stream().mapToInt(Integer::intValue).sorted().toArray();
  }

  private List<List<@Nullable Object>> bindings(
      List<Column> columns, int[] rows, int rowsEach, long firstRow) {
    List<List<@Nullable Object>> bindings = new ArrayList<>();
    for (int from = 0; from < rows.length; from += rowsEach) {
      List<@Nullable Object> parameters = new ArrayList<>(rowsEach * fits.size());
      for (int at = from; at < from + rowsEach; at++) {
        for (int i = 0; i < fits.size(); i++) {
          parameters.add(parameter(fits.get(i), columns.get(i), rows[at], firstRow));
        }
      }
      bindings.add(parameters);
    }
    return bindings;
  }

  private @Nullable Object parameter(ColumnFit fit, Column column, int row, long firstRow) {
    try {
      Object value = column.get(row);
      return value == null ? null : dialect.parameter(fit.target.type(), fit.stored, value);
    } catch (Misfit | ArrowException | DateTimeException e) {
      throw fit.unfit(firstRow + row, e);
    }
  }
}
