package io.arrowflux.examples.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.kafka.ArrowDeserializer;
import io.arrowflux.kafka.ArrowRecords;
import io.arrowflux.kafka.ArrowSerializer;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.TestKitNodes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 3, unit = TimeUnit.MINUTES)
class ConsumerGroupTest {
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
            .setConfigProp("group.consumer.min.heartbeat.interval.ms", "200")
            .setConfigProp("group.consumer.heartbeat.interval.ms", "200")
            .build();
    broker.format();
    broker.startup();
    broker.waitForReadyBrokers();
    try (Admin admin =
        Admin.create(
            Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, broker.bootstrapServers()))) {
      admin.createTopics(List.of(new NewTopic(TOPIC, PARTITIONS, (short) 1))).all().get();
    }
  }

  @AfterEach
  void stopBroker() throws Exception {
    broker.close();
  }

  @Test
  void twoConsumersShareThePartitionsAndEveryRowArrivesOnce() {
    List<RecordBatch> sent =
        IntStream.range(0, BATCHES).mapToObj(ConsumerGroupTest::batch).toList();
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

  private void produce(List<RecordBatch> batches) {
    send(
        IntStream.range(0, batches.size())
            .mapToObj(i -> new ProducerRecord<>(TOPIC, i % PARTITIONS, "key", batches.get(i)))
            .toList());
  }

  private void send(List<ProducerRecord<String, RecordBatch>> records) {
    Map<String, Object> config =
        Map.of(
            ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, broker.bootstrapServers(),
            ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, StringSerializer.class,
            ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ArrowSerializer.class);
    try (var producer = new KafkaProducer<String, RecordBatch>(config)) {
      records.stream()
          .map(producer::send)
          .toList()
          .forEach(receipt -> assertThat(receipt).succeedsWithin(Duration.ofMinutes(1)));
    }
  }

  private KafkaConsumer<String, RecordBatch> joinGroup() {
    Map<String, Object> config =
        Map.of(
            ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG,
            broker.bootstrapServers(),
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
    var consumer = new KafkaConsumer<String, RecordBatch>(config);
    consumer.subscribe(List.of(TOPIC));
    return consumer;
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
