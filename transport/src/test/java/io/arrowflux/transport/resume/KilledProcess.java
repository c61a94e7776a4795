package io.arrowflux.transport.resume;

import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.Resumable;
import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.recording.Recording;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.ResumableSink;
import io.arrowflux.transport.ResumeOptions;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.flight.ArrowFlight;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.tcp.ArrowTcp;
import io.arrowflux.transport.testing.Wire;
import io.arrowflux.transport.websocket.ArrowWebSocket;
import io.arrowflux.transport.websocket.Messages;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.server.HttpServer;

/**
 * One end of {@link KillingLoad}: {@code server WIRE PORT DIR} or {@code client WIRE PORT DIR}.
 * Each records what it gets.
 */
public final class KilledProcess {
  static final Schema SCHEMA =
      Schema.of(
          Field.required("id", DataType.INT64),
          Field.required("sym", DataType.dictionaryOf(DataType.INT16, DataType.UTF8)));

  private static final int BATCH_ROWS = 500;

  private KilledProcess() {}

  public static void main(String[] arguments) throws IOException {
    int port = Integer.parseInt(arguments[2]);
    Path folder = Path.of(arguments[3]);
    TransportOptions options =
        TransportOptions.defaults()
            .withEncoding(EncodeOptions.defaults().withCompression(Compression.LZ4))
            .withErrorHandler((peer, error) -> {});
    if (arguments[0].equals("server")) {
      server(arguments[1], port, options)
          .sendResumable(Resumable.of("numbers", KilledProcess::numbers))
          .bindNow();
      server(arguments[1], port + 1, options)
          .receiveResumable(new LogSink(folder.resolve("uploaded")))
          .bindNow();
    } else {
      ResumeOptions quick =
          ResumeOptions.defaults().withBackoff(Duration.ofMillis(50), Duration.ofMillis(500));
      Wire wire = Wire.valueOf(arguments[1]);
      Recording.in(folder.resolve("downloaded"))
          .withRowsPerFile(100_000)
          .append(wire.client(port).resuming(quick))
          .subscribe(null, KilledProcess::die);
      long stored = new LogSink(folder.resolve("uploaded")).rows();
      long first =
          Math.max(0, stored - 3_333); // as a client whose own note of its position is a little old
      wire.client(port + 1, options, null)
          .resuming(quick)
          .send(new Position("mine", first), numbers(first))
          .subscribe(null, KilledProcess::die);
    }
    System.in.transferTo(OutputStream.nullOutputStream());
    System.exit(0);
  }

  private static void die(Throwable error) {
    System.err.println(error);
    System.exit(1);
  }

  private static Endpoint<ArrowServer> server(String wire, int port, TransportOptions options) {
    HttpServer http = Wire.httpServer().port(port);
    return switch (Wire.valueOf(wire)) {
      case TCP -> ArrowTcp.server(Wire.tcpServer().port(port), options);
      case HTTP -> ArrowHttp.server(http, options);
      case WEBSOCKET -> ArrowWebSocket.server(http, Messages.CONTINUOUS, options);
      default -> ArrowFlight.server(http, options);
    };
  }

  private static ArrowStream numbers(long first) {
    return ArrowStream.of(
        SCHEMA,
        Flux.range(0, Integer.MAX_VALUE)
            .delayElements(Duration.ofMillis(10))
            .map(
                index -> {
                  BatchBuilder batch = RecordBatch.builder(SCHEMA);
                  LongStream.range(0, BATCH_ROWS)
                      .map(row -> first + (long) index * BATCH_ROWS + row)
                      .forEach(id -> batch.addRow(id, "s" + id % 97));
                  return batch.build();
                }));
  }

  /**
   * Appends each id to a file, whose length is then the position. A killed process's writes stay.
   */
  record LogSink(Path file) implements ResumableSink {
    long rows() {
      return file.toFile().length() / Long.BYTES;
    }

    @Override
    public Mono<Long> storedRows(String upload) {
      return Mono.fromSupplier(this::rows).subscribeOn(Schedulers.boundedElastic());
    }

    @Override
    public Publisher<?> store(RecordBatch batch, Position next) {
      return Mono.fromCallable(
              () -> {
                ByteBuffer ids = ByteBuffer.allocate(batch.rowCount() * Long.BYTES);
                IntStream.range(0, batch.rowCount())
                    .forEach(row -> ids.putLong(batch.column(0).getLong(row)));
                return Files.write(
                    file, ids.array(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
              })
          .subscribeOn(Schedulers.boundedElastic());
    }
  }
}
