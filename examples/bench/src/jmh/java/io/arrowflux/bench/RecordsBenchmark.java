package io.arrowflux.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.rows.Rows;
import java.util.List;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;
import reactor.core.publisher.Flux;

/** Java records to batches and back, beside loops written for this one record type. */
public class RecordsBenchmark {
  /** One row of the orders. */
  public record Order(long id, double price, int quantity, String symbol, boolean buy) {}

  private static final int BATCH_ROWS = 8192;
  private static final Rows<Order> ORDERS = Rows.of(Order.class).withMaxRows(BATCH_ROWS);

  /** The workload's rows. */
  @State(Scope.Benchmark)
  public static class Records {
    private List<Order> orders = List.of();

    @Setup
    public void read(Decoded decoded) {
      orders = decoded.batches.stream().flatMap(batch -> ORDERS.fromBatch(batch).stream()).toList();
    }
  }

  @Benchmark
  public void oursToBatches(Workload workload, Records records, Answer answer) {
    Flux<Order> orders = Flux.fromIterable(records.orders);
    answer.is(Total.of(orders.transform(ORDERS.toBatches()), workload.probe::read));
  }

  @Benchmark
  public void oursAppends(Workload workload, Decoded decoded, Records records, Answer answer) {
    long sum = 0;
    for (int first = 0; first < records.orders.size(); first += BATCH_ROWS) {
      BatchBuilder batch = RecordBatch.builder(decoded.batches.get(0).schema()).reserve(BATCH_ROWS);
      append(batch, records.orders, first);
      sum += workload.probe.read(batch.build());
    }
    answer.is(sum);
  }

  @Benchmark
  public void peerToBatches(Workload workload, Records records, Roots roots, Answer answer) {
    long sum = 0;
    for (int first = 0; first < records.orders.size(); first += BATCH_ROWS) {
      VectorSchemaRoot root = roots.emptiedOutput();
      fill(Vectors.of(root), records.orders, first);
      root.setRowCount(BATCH_ROWS);
      sum += workload.probe.read(root);
    }
    answer.is(sum);
  }

  @Benchmark
  public void oursFromBatches(Decoded decoded, Blackhole sink, Answer answer) {
    Flux<Order> orders = Flux.fromIterable(decoded.batches).transform(ORDERS.fromBatches());
    answer.is(Total.of(orders, order -> use(order, sink)));
  }

  @Benchmark
  public void peerFromBatches(Roots roots, Blackhole sink, Answer answer) {
    long sum = 0;
    for (VectorSchemaRoot root : roots.batches) {
      sum += read(Vectors.of(root), root.getRowCount(), sink);
    }
    answer.is(sum);
  }

  private static void append(BatchBuilder batch, List<Order> orders, int first) {
    ColumnBuilder id = batch.column("id");
    ColumnBuilder price = batch.column("price");
    ColumnBuilder quantity = batch.column("quantity");
    ColumnBuilder symbol = batch.column("symbol");
    ColumnBuilder buy = batch.column("buy");
    for (int row = 0; row < BATCH_ROWS; row++) {
      Order order = orders.get(first + row);
      id.appendLong(order.id);
      price.appendDouble(order.price);
      quantity.appendLong(order.quantity);
      symbol.appendString(order.symbol);
      buy.appendBoolean(order.buy);
    }
  }

  private static void fill(Vectors vectors, List<Order> orders, int first) {
    for (int row = 0; row < BATCH_ROWS; row++) {
      Order order = orders.get(first + row);
      vectors.id.setSafe(row, order.id);
      vectors.price.setSafe(row, order.price);
      vectors.quantity.setSafe(row, order.quantity);
      vectors.symbol.setSafe(row, order.symbol.getBytes(UTF_8));
      vectors.buy.setSafe(row, order.buy ? 1 : 0);
    }
  }

  private static long read(Vectors vectors, int rows, Blackhole sink) {
    long sum = 0;
    for (int row = 0; row < rows; row++) {
      var order =
          new Order(
              vectors.id.get(row),
              vectors.price.get(row),
              vectors.quantity.get(row),
              new String(vectors.symbol.get(row), UTF_8),
              vectors.buy.get(row) != 0);
      sum += use(order, sink);
    }
    return sum;
  }

  /** The record escapes, so that neither side is spared making it. */
  private static long use(Order order, Blackhole sink) {
    sink.consume(order);
    return order.id
        + (long) order.price
        + order.quantity
        + order.symbol.length()
        + (order.buy ? 1 : 0);
  }

  private record Vectors(
      BigIntVector id,
      Float8Vector price,
      IntVector quantity,
      VarCharVector symbol,
      BitVector buy) {
    static Vectors of(VectorSchemaRoot root) {
      return new Vectors(
          (BigIntVector) root.getVector("id"),
          (Float8Vector) root.getVector("price"),
          (IntVector) root.getVector("quantity"),
          (VarCharVector) root.getVector("symbol"),
          (BitVector) root.getVector("buy"));
    }
  }
}
