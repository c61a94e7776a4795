package io.arrowflux.released;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.kafka.ArrowDeserializer;
import io.arrowflux.kafka.ArrowRecords;
import io.arrowflux.kafka.ArrowSerializer;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** What a release sent to Kafka keeps opening, and its keys keep their partitions. */
class ReleasedKafkaTest {
  private static final List<String> CODECS = List.of("none", "lz4", "zstd");
  private static final RecordBatch VALUE = ReleasedSamples.BATCHES.get(1);
  private static final int PARTITIONS = 97;

  /** Wrote the resources, with the jars of commit 9983068 on its class path. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    for (String codec : CODECS) {
      try (var serializer = new ArrowSerializer()) {
        serializer.configure(Map.of("arrowflux.compression", codec), false);
        Files.write(folder.resolve(codec + ".kafka"), serializer.serialize("topic", VALUE));
      }
    }
    Files.write(folder.resolve("partitions.txt"), partitions());
  }

  @ParameterizedTest
  @FieldSource("CODECS")
  void valuesOpen(String codec) throws Exception {
    try (var deserializer = new ArrowDeserializer()) {
      byte[] value = Files.readAllBytes(stored(codec + ".kafka"));

      assertThat(deserializer.deserialize("topic", value)).isEqualTo(VALUE);
    }
  }

  @Test
  void keysOfEveryKindKeepTheirPartitions() throws Exception {
    assertThat(partitions()).isEqualTo(Files.readAllLines(stored("partitions.txt")));
  }

  private static List<String> partitions() {
    var pair =
        DataType.structOf(Field.nullable("a", DataType.INT8), Field.nullable("b", DataType.UTF8));
    return List.of(
        partitionsOf(DataType.BOOL, true, false, null),
        partitionsOf(DataType.INT32, 0, -1, 42, Integer.MAX_VALUE),
        partitionsOf(DataType.UINT64, BigInteger.ONE, BigInteger.TWO.pow(63)),
        partitionsOf(DataType.FLOAT32, 0.1f, 42f, -0f, 1e20f),
        partitionsOf(
            DataType.FLOAT64, 0.1, 42.0, 1e300, 0x1p62, Double.NaN, Double.NEGATIVE_INFINITY),
        partitionsOf(
            new DataType.Decimal(30, 4),
            new BigDecimal("42.0000"),
            new BigDecimal("-0.1000"),
            new BigDecimal("1e25")),
        partitionsOf(DataType.UTF8, "", "ABC", "é€", null),
        partitionsOf(DataType.dictionaryOf(DataType.INT8, DataType.UTF8), "ABC", "XYZ", null),
        partitionsOf(DataType.BINARY, new byte[] {0, -1}, new byte[0]),
        partitionsOf(DataType.DATE32, LocalDate.of(2024, 2, 29), LocalDate.of(1600, 1, 1)),
        partitionsOf(
            new DataType.Timestamp(TimeUnit.MILLISECOND, "UTC"),
            ReleasedSamples.NOON,
            Instant.ofEpochMilli(-1)),
        partitionsOf(
            new DataType.Duration(TimeUnit.MICROSECOND), Duration.ofMillis(-1500), Duration.ZERO),
        partitionsOf(DataType.listOf(DataType.INT16), List.of(), List.of(1, 2), null),
        partitionsOf(pair, Map.of("a", 1, "b", "x"), null));
  }

  private static String partitionsOf(DataType type, Object... keys) {
    Schema schema = Schema.of(Field.nullable("key", type));
    return Arrays.stream(keys)
        .map(key -> RecordBatch.builder(schema).addRow(new Object[] {key}).build())
        .map(row -> ArrowRecords.to("topic", Map.of()).keyedBy(PARTITIONS, "key").of(row).get(0))
        .map(sent -> sent.partition().toString())
        .collect(Collectors.joining(" "));
  }

  private static Path stored(String name) throws URISyntaxException {
    return Path.of(ReleasedKafkaTest.class.getResource("9983068/" + name).toURI());
  }
}
