package io.arrowflux.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.handmade.ChildJvm;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaTest {
  private final ArrowDeserializer deserializer = new ArrowDeserializer();

  @Seeded
  void recordsFitTheLimitAndKeepEveryRowInItsPartition(long seed) {
    Sample sample = Sample.of(seed, Sample.of(seed).schema(), 400);
    RecordBatch batch = sample.batches().get(0);
    int limit = 30_000 + 4 * ArrowMessages.encodeStream(batch.slice(0, 1)).length;
    var properties =
        Map.of(
            "max.request.size",
            "" + limit,
            "arrowflux.compression",
            List.of("none", "lz4", "ZSTD").get(Math.floorMod(seed, 3)));
    var serde = new ArrowSerde();
    serde.configure(properties, false);

    Map<Integer, List<RecordBatch>> received = new HashMap<>();
    Set<String> keys = new HashSet<>();
    for (var record : ArrowRecords.to("t", properties).keyedBy(3, "f0").of(batch)) {
      byte[] value = serde.serializer().serialize("t", record.value());
      assertThat(value.length).isLessThan(limit - 200);
      assertThat(keys.add(record.key())).as("compaction keeps one record of each key").isTrue();
      received
          .computeIfAbsent(record.partition(), first -> new ArrayList<>())
          .add(serde.deserializer().deserialize("t", value));
    }

    for (int i = 0; i < 3; i++) {
      assertThat(Plain.rows(received.getOrDefault(i, List.of())))
          .isEqualTo(Plain.rows(batch.partition(3, "f0").get(i)));
    }
  }

  @Test
  void aDictionaryLargerThanARecordIsSharedOut() {
    Object[] values = IntStream.range(0, 300).mapToObj(i -> i + "x".repeat(10_000)).toArray();
    RecordBatch batch =
        Streams.batchOf(Column.of(DataType.dictionaryOf(DataType.INT16, DataType.UTF8), values));

    var records = ArrowRecords.to("t", new Properties()).of(batch);

    assertThat(records)
        .hasSize(4)
        .allMatch(record -> record.key() == null && record.partition() == null);
    assertThat(RecordBatch.concat(records.stream().map(record -> record.value()).toList()))
        .isEqualTo(batch);
  }

  @Test
  void aRowLargerThanARecordNamesTheProperty() {
    RecordBatch batch = Streams.batchOf(Column.of(DataType.UTF8, "a", "x".repeat(2 << 20)));

    assertThatThrownBy(() -> ArrowRecords.to("t", Map.of()).of(batch))
        .hasMessageContaining("max.request.size");
  }

  @Test
  void tombstonesStayNull() {
    assertThat(new ArrowSerializer().serialize("t", null)).isNull();
    assertThat(deserializer.deserialize("t", null)).isNull();
  }

  @Test
  void aValueIsOneBatchHoweverManyItHas() {
    byte[] none = ArrowMessages.encodeStream(Streams.NUMBERS, List.of(), EncodeOptions.defaults());

    assertThat(deserializer.deserialize("t", none)).isEqualTo(Streams.numbers(0, 0));
    assertThat(
            deserializer.deserialize(
                "t", Streams.encode(Streams.numbers(0, 2), Streams.numbers(2, 1))))
        .isEqualTo(Streams.numbers(0, 3));
  }

  @Test
  void theLimitIsOnAWholeValueOnceDecompressed() {
    RecordBatch batch = Streams.numbers(0, 1000);
    deserializer.configure(Map.of("arrowflux.max.body.bytes", 20_000), false);
    byte[] value =
        Streams.encode(
            EncodeOptions.defaults().withCompression(Compression.ZSTD), batch, batch, batch);

    assertThatThrownBy(() -> deserializer.deserialize("t", value))
        .isInstanceOf(SerializationException.class)
        .hasMessageContaining("arrowflux.max.body.bytes");
  }

  @Test
  void foreignValuesAndPropertiesFailAsKafkaExpects() {
    assertThatThrownBy(() -> deserializer.deserialize("t", "{\"id\": 1}".getBytes(UTF_8)))
        .isInstanceOf(SerializationException.class)
        .hasMessageContaining("not Arrow");
    assertThatThrownBy(
            () -> new ArrowSerializer().configure(Map.of("arrowflux.compression", "gzip"), false))
        .isInstanceOf(ConfigException.class);
  }

  @Test
  void aNestedDictionaryTakesAlongOnlyWhatItsRecordUses() {
    var type = DataType.listOf(DataType.dictionaryOf(DataType.INT32, DataType.UTF8));
    RecordBatch batch =
        Streams.batchOf(
            Column.of(
                type,
                IntStream.range(0, 100_000)
                    .mapToObj(i -> List.of("a word of some length " + i))
                    .toArray()));

    List<RecordBatch> values =
        ArrowRecords.to("t", Map.of()).of(batch).stream().map(ProducerRecord::value).toList();

    assertThat(values).hasSizeLessThan(8);
    assertThat(Plain.rows(values)).isEqualTo(Plain.rows(batch));
  }

  @Test
  void aPollOfSmallValuesThatExpandFitsASmallHeap(@TempDir Path scratch) throws Exception {
    assertThat(ChildJvm.run(scratch, "64m", jar -> true, OnePoll.class))
        .containsExactly("72000000");
  }

  /** Holds all records until the last is used, as a loop over {@code ConsumerRecords} does. */
  static final class OnePoll {
    public static void main(String[] arguments) {
      var serde = new ArrowSerde();
      serde.configure(Map.of("arrowflux.compression", "zstd"), false);
      byte[] value =
          serde
              .serializer()
              .serialize(
                  "t",
                  Streams.batchOf(
                      Column.ofLongs(LongStream.generate(() -> 1).limit(120_000).toArray())));
      List<RecordBatch> poll =
          IntStream.range(0, 600)
              .mapToObj(i -> serde.deserializer().deserialize("t", value))
              .toList();
      System.out.println(
          poll.stream()
              .mapToLong(batch -> LongStream.of(batch.column(0).toLongArray()).sum())
              .sum());
    }
  }
}
