package io.arrowflux.rows;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.ArrowStream;
import io.arrowflux.RebatchOptions;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Streams;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

/** The manual's examples of operators, records and single messages. */
class PipelinesAndRecordsManualTest {
  enum Side {
    BUY,
    SELL
  }

  record Trade(
      String sym,
      Side side,
      long qty,
      @ArrowField(name = "px", scale = 2) BigDecimal price,
      Instant at) {}

  private static final List<Trade> TRADES =
      List.of(
          new Trade("ABC", Side.BUY, 100, new BigDecimal("1.50"), Instant.EPOCH),
          new Trade("XYZ", Side.SELL, 5, new BigDecimal("20.25"), Instant.EPOCH.plusNanos(1)));

  private final RecordBatch batch = Rows.of(Trade.class).toBatch(TRADES);

  @Test
  void keepsTwoColumnsAndRebatches() {
    Flux<ByteBuffer> bytes = ArrowFlux.encode(Flux.just(batch));

    Flux<ByteBuffer> slim =
        ArrowFlux.decode(bytes, in -> ArrowFlux.encode(in.select("sym", "px").rebatch(10_000)));

    assertThat(Streams.all(ArrowFlux.decode(slim))).containsExactly(batch.select("sym", "px"));
  }

  @Test
  void filtersAndRebatchesInTime() {
    ArrowStream in = ArrowStream.of(batch.schema(), Flux.just(batch));

    ArrowStream large =
        in.filter((rows, row) -> rows.column("qty").getLong(row) >= 100)
            .rebatch(RebatchOptions.ofBytes(1 << 20).withMaxWait(Duration.ofMillis(50)));

    assertThat(Streams.all(large.batches())).containsExactly(batch.slice(0, 1));
  }

  @Test
  void roundsOnRequest() {
    Column sums = Column.ofDoubles(0.1 + 0.2);

    Column cents = sums.cast(new DataType.Decimal(10, 2), RoundingMode.HALF_EVEN);

    assertThat(cents.get(0)).isEqualTo(new BigDecimal("0.30"));
  }

  @Test
  void mapsRecords() {
    Flux<Trade> trades = Flux.fromIterable(TRADES);

    Rows<Trade> rows = Rows.of(Trade.class);
    Flux<ByteBuffer> bytes = ArrowFlux.encode(rows.stream(trades));
    Flux<Trade> again = ArrowFlux.decode(bytes).transform(rows.fromBatches());

    assertThat(Streams.all(again)).isEqualTo(TRADES);
  }

  @Test
  void sendsASelfContainedStream() {
    byte[] message = ArrowMessages.encodeStream(batch);
    List<RecordBatch> received = ArrowMessages.decodeStream(ByteBuffer.wrap(message));

    assertThat(received).containsExactly(batch);
  }

  @Test
  void sendsABareBatch() {
    byte[] schemaMessage = ArrowMessages.encodeSchema(batch.schema());
    byte[] batchMessage = ArrowMessages.encodeBatch(batch);

    Schema schema = ArrowMessages.decodeSchema(ByteBuffer.wrap(schemaMessage));
    RecordBatch received = ArrowMessages.decodeBatch(schema, ByteBuffer.wrap(batchMessage));

    assertThat(received).isEqualTo(batch);
  }
}
