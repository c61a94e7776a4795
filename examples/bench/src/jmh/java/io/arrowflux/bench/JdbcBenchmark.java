package io.arrowflux.bench;

import io.arrowflux.jdbc.ArrowJdbc;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.arrow.adapter.jdbc.ArrowVectorIterator;
import org.apache.arrow.adapter.jdbc.JdbcToArrow;
import org.apache.arrow.adapter.jdbc.JdbcToArrowConfig;
import org.apache.arrow.adapter.jdbc.JdbcToArrowConfigBuilder;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Reads a table from H2 in memory, whose driver costs little, so that the conversion shows. */
@State(Scope.Benchmark)
public class JdbcBenchmark {
  public static final int BATCHES = 16;
  private static final int BATCH_ROWS = 8192;
  private static final String QUERY = "select * from orders";
  private static final Probe ID = new Probe(0);

  private Connection connection;

  @Setup
  public void fill() throws SQLException {
    connection = DriverManager.getConnection("jdbc:h2:mem:");
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          """
          create table orders(id bigint, price double precision, quantity integer, symbol varchar(9),
            buy boolean, total numeric(12, 2), placed timestamp(6))
          as select x, x / 7e0, mod(x, 1000), 'S' || mod(x, 500), mod(x, 2) = 0, x / 100.0,
            dateadd(second, x, timestamp '2026-01-01 00:00:00') from system_range(1, %d)
          """
              .formatted(BATCHES * BATCH_ROWS));
    }
  }

  @TearDown
  public void close() throws SQLException {
    connection.close();
  }

  @Benchmark
  public void ours(Answer answer) {
    answer.is(
        Total.of(ArrowJdbc.query(connection, QUERY).withMaxRows(BATCH_ROWS).batches(), ID::read));
  }

  @Benchmark
  public void peer(ArrowJava arrow, Answer answer) throws SQLException, IOException {
    JdbcToArrowConfig config =
        new JdbcToArrowConfigBuilder(arrow.allocator, null)
            .setTargetBatchSize(BATCH_ROWS)
            .setReuseVectorSchemaRoot(true)
            .build();
    long sum = 0;
    try (Statement statement = connection.createStatement();
        ArrowVectorIterator batches =
            JdbcToArrow.sqlToArrowVectorIterator(statement.executeQuery(QUERY), config)) {
      while (batches.hasNext()) {
        VectorSchemaRoot root = batches.next();
        sum += root.getRowCount() == 0 ? 0 : ID.read(root);
      }
    }
    answer.is(sum);
  }
}
