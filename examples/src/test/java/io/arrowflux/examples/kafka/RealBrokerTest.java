package io.arrowflux.examples.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.examples.Candles;
import io.arrowflux.kafka.ArrowDeserializer;
import io.arrowflux.kafka.ArrowRecords;
import io.arrowflux.kafka.ArrowSerde;
import io.arrowflux.kafka.ArrowSerializer;
import io.arrowflux.rows.Rows;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.TestKitNodes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

@Timeout(value = 3, unit = TimeUnit.MINUTES)
class RealBrokerTest {
  private static final String TOPIC = "trades";
  private static final int PARTITIONS = 4;
  private static final int BATCHES = 40;
  private static final int ROWS_PER_BATCH = 500;
  private static final Schema SCHEMA =
      Schema.of(
          Field.required("id", DataType.INT64),
          Field.required("sym", DataType.dictionaryOf(DataType.INT8, DataType.UTF8)));

  private KafkaClusterTestKit broker;

  @BeforeEach
  void startBroker() throws Exception {
    var oneNode =
        new TestKitNodes.Builder()
            .setCombined(true)
            .setNumBrokerNodes(1)
            .setNumControllerNodes(1)
            .build();
    broker =
        new KafkaClusterTestKit.Builder(oneNode)
            .setConfigProp("offsets.topic.replication.factor", "1")
            .setConfigProp("offsets.topic.num.partitions", "1")
            .setConfigProp("log.cleaner.backoff.ms", "100")
            .setConfigProp("group.initial.rebalance.delay.ms", "0")
            .setConfigProp("group.consumer.min.heartbeat.interval.ms", "200")
            .setConfigProp("group.consumer.heartbeat.interval.ms", "200")
            .build();
    broker.format();
    broker.startup();
    broker.waitForReadyBrokers();
    createTopic(new NewTopic(TOPIC, PARTITIONS, (short) 1));
  }

  private void createTopic(NewTopic topic) throws Exception {
    try (Admin admin =
        Admin.create(
            Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, broker.bootstrapServers()))) {
      admin.createTopics(List.of(topic)).all().get();
      // A partition that opens between a producer's first two requests refuses the first for good.
      Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
      for (int partition = 0; partition < topic.numPartitions(); partition++) {
        ends.put(new TopicPartition(topic.name(), partition), OffsetSpec.latest());
      }
      Mono.fromCallable(() -> admin.listOffsets(ends).all().get())
          .retryWhen(
              Retry.fixedDelay(100, Duration.ofMillis(100)).scheduler(Schedulers.boundedElastic()))
          .block();
    }
  }

  @AfterEach
  void stopBroker() throws Exception {
    broker.close();
  }

  @Test
  void twoConsumersShareThePartitionsAndEveryRowArrivesOnce() {
    List<RecordBatch> sent = IntStream.range(0, BATCHES).mapToObj(RealBrokerTest::batch).toList();
    List<RecordBatch> byFirst = new ArrayList<>();
    List<RecordBatch> bySecond = new ArrayList<>();

    try (var first = joinGroup();
        var second = joinGroup()) {
      while (first.assignment().size() != PARTITIONS / 2
          || second.assignment().size() != PARTITIONS / 2) {
        poll(first, byFirst);
        poll(second, bySecond);
      }
      produce(sent);
      while (byFirst.size() + bySecond.size() < BATCHES) {
        poll(first, byFirst);
        poll(second, bySecond);
      }
    }

    assertThat(byFirst).hasSize(BATCHES / 2);
    assertThat(Stream.concat(byFirst.stream(), bySecond.stream()))
        .containsExactlyInAnyOrderElementsOf(sent);
  }

  record Tick(Instant at, String sym, double price, int qty) {}

  @Test
  void twoProcessesMakeTheBarsOfOne() {
    Rows<Tick> ticks = Rows.of(Tick.class);
    ArrowStream trades =
        ticks.stream(
                Flux.range(0, 20_000)
                    .map(i -> new Tick(Instant.ofEpochSecond(i), "S" + i % 23, i % 101, i % 7)))
            .rebatch(1_000);
    ArrowRecords bySymbol = ArrowRecords.to("trades", Map.of()).keyedBy(4, "sym");
    send(trades.batches().concatMapIterable(bySymbol::of).collectList().block());

    Flux<RecordBatch> spread =
        Flux.range(0, 2).flatMap(process -> barsOf(process, 2, ticks.schema()));

    assertThat(rowsOf(spread))
        .hasSizeGreaterThan(7_000)
        .isEqualTo(rowsOf(Candles.bars(trades).batches()));
  }

  private Flux<RecordBatch> barsOf(int process, int processes, Schema schema) {
    Flux<RecordBatch> bars =
        Flux.range(0, 4)
            .filter(partition -> partition % processes == process)
            .map(partition -> ArrowStream.of(schema, valuesOf(partition)))
            .flatMap(trades -> Candles.bars(trades).batches());
    return bars;
  }

  /** Up to the partition's present end. */
  private Flux<RecordBatch> valuesOf(int number) {
    var partition = new TopicPartition(TOPIC, number);
    return Flux.using(
            () -> consumer(broker.bootstrapServers()),
            consumer -> {
              consumer.assign(List.of(partition));
              long end = consumer.endOffsets(List.of(partition)).get(partition);
              return Mono.fromSupplier(() -> consumer.poll(Duration.ofMillis(100)))
                  .repeat(() -> consumer.position(partition) < end);
            },
            KafkaConsumer::close)
        .subscribeOn(Schedulers.boundedElastic())
        .concatMapIterable(records -> records, 1)
        .map(ConsumerRecord::value);
  }

  private static List<String> rowsOf(Flux<RecordBatch> batches) {
    return batches
        .toStream()
        .flatMap(
            batch ->
                IntStream.range(0, batch.rowCount())
                    .mapToObj(
                        row ->
                            batch.columns().stream()
                                .map(column -> column.get(row))
                                .toList()
                                .toString()))
        .sorted()
        .toList();
  }

  @Test
  void aBatchOfManyMegabytesIsCutToWhatTheBrokerTakes() {
    RecordBatch large =
        RecordBatch.concat(IntStream.range(0, 2_000).mapToObj(i -> batch(i % 50)).toList());
    var records = ArrowRecords.to(TOPIC, Map.of()).keyedBy(PARTITIONS, "sym").of(large);
    List<RecordBatch> received = new ArrayList<>();

    send(records);
    try (var consumer = joinGroup()) {
      while (received.size() < records.size()) {
        poll(consumer, received);
      }
    }

    assertThat(records).hasSizeGreaterThan(2 * PARTITIONS);
    assertThat(received)
        .containsExactlyInAnyOrderElementsOf(records.stream().map(ProducerRecord::value).toList());
    assertThat(received.stream().mapToInt(RecordBatch::rowCount).sum()).isEqualTo(large.rowCount());
  }

  @Test
  void aCompactedTopicKeepsEveryRow() throws Exception {
    String topic = "compacted";
    createTopic(
        new NewTopic(topic, 1, (short) 1)
            .configs(
                Map.of(
                    "cleanup.policy",
                    "compact",
                    "segment.ms",
                    "100",
                    "min.cleanable.dirty.ratio",
                    "0")));
    ArrowRecords keyed = ArrowRecords.to(topic, Map.of()).keyedBy(1, "sym");
    RecordBatch noRows = batch(0).slice(0, 0);
    send(List.of(new ProducerRecord<>(topic, "witness", noRows)));
    IntStream.range(0, 5).forEach(number -> send(keyed.of(batch(number))));

    // The log has been compacted once the first witness, at offset 0, is gone.
    List<ConsumerRecord<String, RecordBatch>> kept;
    do {
      Thread.sleep(200);
      send(List.of(new ProducerRecord<>(topic, "witness", noRows)));
      kept = readFromTheStart(topic);
    } while (kept.get(0).offset() == 0);

    assertThat(kept.stream().map(ConsumerRecord::value).filter(value -> value.rowCount() > 0))
        .containsExactlyElementsOf(IntStream.range(0, 5).mapToObj(RealBrokerTest::batch).toList());
  }

  @Test
  void kafkaStreamsKeepsEveryRowInATable(@TempDir Path state) throws Exception {
    ArrowRecords keyed = ArrowRecords.to(TOPIC, Map.of()).keyedBy(PARTITIONS, "sym");
    var records =
        IntStream.range(0, BATCHES)
            .boxed()
            .flatMap(number -> keyed.of(batch(number)).stream())
            .toList();
    send(records);
    var topology = new StreamsBuilder();
    Map<String, RecordBatch> table = new ConcurrentHashMap<>();
    topology
        .table(
            TOPIC,
            Materialized.<String, RecordBatch>as(Stores.inMemoryKeyValueStore("rows"))
                .withKeySerde(Serdes.String())
                .withValueSerde(new ArrowSerde())
                .withCachingDisabled())
        .toStream()
        .foreach(table::put);
    var config =
        new StreamsConfig(
            Map.of(
                StreamsConfig.APPLICATION_ID_CONFIG, "table",
                StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, broker.bootstrapServers(),
                StreamsConfig.STATE_DIR_CONFIG, state.toString()));

    try (var streams = new KafkaStreams(topology.build(), config)) {
      streams.start();
      while (table.size() < records.size()) {
        Thread.sleep(100);
      }
    }

    assertThat(table.values().stream().mapToInt(RecordBatch::rowCount).sum())
        .isEqualTo(BATCHES * ROWS_PER_BATCH);
  }

  @Test
  void onePollOfValuesThatExpandFitsASmallHeap() throws Exception {
    Schema schema = Schema.of(Field.required("zero", DataType.INT64));
    RecordBatch megabyte = RecordBatch.of(schema, List.of(Column.ofLongs(new long[1 << 17])));
    send(Collections.nCopies(600, new ProducerRecord<>(TOPIC, 0, "key", megabyte)), "zstd");

    Process consumer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                CountRows.class.getName(),
                broker.bootstrapServers())
            .redirectErrorStream(true)
            .start();

    assertThat(consumer.inputReader().lines()).contains(600 * megabyte.rowCount() + " rows");
  }

  static final class CountRows {
    private CountRows() {}

    public static void main(String[] servers) {
      long rows = 0;
      try (var consumer = consumer(servers[0])) {
        consumer.assign(List.of(new TopicPartition(TOPIC, 0)));
        for (int values = 0; values < 600; ) {
          for (var message : consumer.poll(Duration.ofMillis(100))) {
            rows += message.value().column(0).toLongArray().length;
            values++;
          }
        }
      }
      System.out.println(rows + " rows");
    }
  }

  private List<ConsumerRecord<String, RecordBatch>> readFromTheStart(String topic) {
    var partition = new TopicPartition(topic, 0);
    List<ConsumerRecord<String, RecordBatch>> all = new ArrayList<>();
    try (var consumer = consumer(broker.bootstrapServers())) {
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      long end = consumer.endOffsets(List.of(partition)).get(partition);
      while (consumer.position(partition) < end) {
        consumer.poll(Duration.ofMillis(100)).forEach(all::add);
      }
    }
    return all;
  }

  private void produce(List<RecordBatch> batches) {
    send(
        IntStream.range(0, batches.size())
            .mapToObj(i -> new ProducerRecord<>(TOPIC, i % PARTITIONS, "key", batches.get(i)))
            .toList());
  }

  private void send(List<ProducerRecord<String, RecordBatch>> records) {
    send(records, "none");
  }

  private void send(List<ProducerRecord<String, RecordBatch>> records, String compression) {
    Map<String, Object> config =
        Map.of(
            "arrowflux.compression",
            compression,
            ProducerConfig.BOOTSTRAP_SERVERS_CONFIG,
            broker.bootstrapServers(),
            ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG,
            StringSerializer.class,
            ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG,
            ArrowSerializer.class);
    try (var producer = new KafkaProducer<String, RecordBatch>(config)) {
      records.stream()
          .map(producer::send)
          .toList()
          .forEach(receipt -> assertThat(receipt).succeedsWithin(Duration.ofMinutes(1)));
    }
  }

  private KafkaConsumer<String, RecordBatch> joinGroup() {
    var consumer = consumer(broker.bootstrapServers());
    consumer.subscribe(List.of(TOPIC));
    return consumer;
  }

  private static KafkaConsumer<String, RecordBatch> consumer(String servers) {
    Map<String, Object> config =
        Map.of(
            ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG,
            servers,
            ConsumerConfig.GROUP_ID_CONFIG,
            "readers",
            ConsumerConfig.GROUP_PROTOCOL_CONFIG,
            "consumer",
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
            "earliest",
            ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG,
            StringDeserializer.class,
            ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG,
            ArrowDeserializer.class);
    return new KafkaConsumer<>(config);
  }

  private static void poll(
      KafkaConsumer<String, RecordBatch> consumer, List<RecordBatch> received) {
    consumer.poll(Duration.ofMillis(100)).forEach(message -> received.add(message.value()));
  }

  /** Each has a dictionary of its own, which must travel with it. */
  private static RecordBatch batch(int number) {
    BatchBuilder rows = RecordBatch.builder(SCHEMA);
    for (int row = 0; row < ROWS_PER_BATCH; row++) {
      rows.addRow((long) number * ROWS_PER_BATCH + row, "S" + (number + row % 3));
    }
    return rows.build();
  }
}
