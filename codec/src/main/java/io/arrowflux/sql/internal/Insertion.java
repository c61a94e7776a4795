package io.arrowflux.sql.internal;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Writes a stream to a table, as batches of INSERT statements with bound values. */
public final class Insertion {
  /** Bounds what a driver holds at once, and the time until a cancellation takes effect. */
  private static final int VALUES_PER_EXECUTION = 8192;

  private static final int VALUES_PER_STATEMENT = 1024;

  private final Database database;
  private final String target;
  private final Schema schema;
  private final int width;

  private Insertion(Database database, String target, Schema schema) {
    this.database = database;
    this.target = target;
    this.schema = schema;
    width = Math.max(1, schema.fields().size());
  }

  /** Emits the number of rows, once all are written. */
  public static Mono<Long> insert(Database database, String table, ArrowStream stream) {
    return InsertTarget.find(database, table, stream.schema())
        .map(target -> new Insertion(database, target, stream.schema()))
        .flatMapMany(insertion -> stream.batches().concatMap(insertion::write, 0))
        .reduce(0L, Long::sum);
  }

  private Mono<Long> write(RecordBatch batch) {
    schema.requireSameFields(batch.schema());
    List<Mono<Void>> executions = new ArrayList<>();
    for (int from = 0; from < batch.rowCount(); ) {
      int left = Math.min(batch.rowCount() - from, Math.max(1, VALUES_PER_EXECUTION / width));
      int rowsEach = rowsPerStatement(left);
      int statements = left / rowsEach;
      RecordBatch rows = batch.slice(from, statements * rowsEach);
      executions.add(Mono.defer(() -> execute(rows, statements, rowsEach)));
      from += rows.rowCount();
    }
    return Flux.concat(executions).then(Mono.just((long) batch.rowCount()));
  }

  /**
   * Some drivers run a batch one statement at a time, so these hold many rows. A power of two keeps
   * the number of different statements small, for the drivers that cache them all.
   */
  private int rowsPerStatement(int rows) {
    int most = database.dialect().hasExactText() ? Math.max(1, VALUES_PER_STATEMENT / width) : 1;
    return Integer.highestOneBit(Math.min(rows, most));
  }

  private Mono<Void> execute(RecordBatch rows, int statements, int rowsEach) {
    return database.execute(
        sql(rowsEach),
        () ->
            IntStream.range(0, statements)
                .mapToObj(statement -> parameters(rows, statement * rowsEach, rowsEach))
                .iterator());
  }

  private String sql(int rows) {
    var sql = new StringJoiner(", ", "INSERT INTO " + target + " VALUES ", "");
    for (int row = 0; row < rows; row++) {
      sql.add(
          IntStream.range(row * width, (row + 1) * width)
              .mapToObj(database::marker)
              .collect(Collectors.joining(", ", "(", ")")));
    }
    return sql.toString();
  }

  private List<@Nullable Object> parameters(RecordBatch batch, int from, int rows) {
    List<@Nullable Object> parameters = new ArrayList<>(rows * width);
    for (int row = from; row < from + rows; row++) {
      for (int i = 0; i < schema.fields().size(); i++) {
        Field field = schema.field(i);
        try {
          parameters.add(BoundValues.of(database.dialect(), field, batch.column(i).get(row)));
        } catch (ArrowException e) {
          throw e.inField(field.name());
        }
      }
    }
    return parameters;
  }
}
