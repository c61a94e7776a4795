package io.arrowflux.bench;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.jdbc.ArrowJdbc;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import reactor.core.publisher.Flux;

/** Loads and reads 524,288 trades on the server that PGPORT names, beside COPY from a bare loop. */
@State(Scope.Benchmark)
public class PostgresqlBenchmark {
  public static final int BATCHES = 8;
  private static final String COLUMNS =
      "(id bigint, sym text, venue text, qty integer, price double precision)";

  @SuppressWarnings("ArrayRecordComponent") // the peer's texts are encoded beforehand
  private record Trade(long id, byte[] sym, byte[] venue, int qty, @Nullable Double price) {}

  private Connection connection;
  private CopyManager copier;
  private ArrowStream stream;
  private final List<Trade> trades = new ArrayList<>();

  @Setup
  public void connect(Decoded decoded) throws SQLException {
    connection =
        DriverManager.getConnection(
            "jdbc:postgresql://127.0.0.1:" + System.getenv("PGPORT") + "/postgres",
            System.getenv("PGUSER"),
            "");
    copier = connection.unwrap(PGConnection.class).getCopyAPI();
    List<RecordBatch> batches = decoded.batches.subList(0, BATCHES);
    stream = ArrowStream.of(batches.get(0).schema(), Flux.fromIterable(batches));
    for (RecordBatch batch : batches) {
      for (int row = 0; row < batch.rowCount(); row++) {
        trades.add(
            new Trade(
                batch.column("id").getLong(row),
                batch.column("sym").getBytes(row),
                batch.column("venue").getBytes(row),
                batch.column("qty").getInt(row),
                batch.column("price").get(row, Double.class)));
      }
    }
    run("create temporary table loaded" + COLUMNS + "; create temporary table stored" + COLUMNS);
    ArrowJdbc.insert(connection, "stored", stream).block();
  }

  @TearDown
  public void close() throws SQLException {
    connection.close();
  }

  @Benchmark
  public void oursLoad(Answer answer) throws SQLException {
    run("truncate loaded");
    answer.is(ArrowJdbc.insert(connection, "loaded", stream).block());
  }

  @Benchmark
  public void peerLoad(Answer answer) throws SQLException {
    run("truncate loaded");
    CopyIn in = copier.copyIn("copy loaded from stdin (format binary)");
    ByteBuffer out =
        ByteBuffer.allocate(1 << 16)
            .put("PGCOPY\n\377\r\n\0".getBytes(StandardCharsets.ISO_8859_1))
            .putLong(0);
    for (Trade trade : trades) {
      out.putShort((short) 5)
          .putInt(Long.BYTES)
          .putLong(trade.id)
          .putInt(trade.sym.length)
          .put(trade.sym)
          .putInt(trade.venue.length)
          .put(trade.venue)
          .putInt(Integer.BYTES)
          .putInt(trade.qty);
      if (trade.price == null) {
        out.putInt(-1);
      } else {
        out.putInt(Double.BYTES).putDouble(trade.price);
      }
      if (out.remaining() < 256) {
        in.writeToCopy(out.array(), out.arrayOffset(), out.position());
        out.clear();
      }
    }
    in.writeToCopy(out.putShort((short) -1).array(), out.arrayOffset(), out.position());
    answer.is(in.endCopy());
  }

  @Benchmark
  public void oursQuery(Answer answer) {
    answer.is(
        Total.of(
            ArrowJdbc.query(connection, "select * from stored").batches(), RecordBatch::rowCount));
  }

  @Benchmark
  public void peerQuery(Answer answer) throws SQLException, IOException {
    answer.is(
        copier.copyOut("copy stored to stdout (format binary)", OutputStream.nullOutputStream()));
  }

  private void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
