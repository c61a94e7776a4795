package io.arrowflux.rows;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

class RoundTripTest {
  enum Side {
    BUY,
    SELL {
      @Override
      public String toString() {
        return "not the name";
      }
    }
  }

  private record Primitives(
      boolean flag,
      byte tiny,
      short small,
      int medium,
      long large,
      float single,
      double twice,
      char letter) {}

  private record Boxes(
      Boolean flag,
      Byte tiny,
      Short small,
      Integer medium,
      Long large,
      Float single,
      Double twice,
      Character letter) {}

  record Times(
      Instant instant,
      LocalDate date,
      LocalTime time,
      LocalDateTime dateTime,
      Duration duration,
      Period period,
      OffsetDateTime offset,
      @ArrowField(zone = "Asia/Tokyo") ZonedDateTime zoned) {}

  record Calendar(
      Year year,
      YearMonth month,
      MonthDay day,
      OffsetTime time,
      ZoneId zone,
      ZoneOffset offset,
      DayOfWeek weekday) {}

  record Leg(int quantity, Side side) {}

  record Order(
      UUID id,
      @ArrowField(name = "px", scale = 2) BigDecimal price,
      @ArrowField(precision = 76) BigInteger serial,
      Leg first,
      List<? extends Leg> legs,
      Set<String> tags,
      Map<Side, List<Long>> fills) {}

  @SuppressWarnings("ArrayRecordComponent") // what is being tested
  record WithArrays(
      byte[] bytes,
      float[] embedding,
      int[][] grid,
      boolean[] flags,
      Leg[] legs,
      String... words) {}

  @Test
  void primitivesKeepTheirExtremes() {
    assertRoundTrip(
        Primitives.class,
        new Primitives(
            true,
            Byte.MIN_VALUE,
            Short.MIN_VALUE,
            Integer.MIN_VALUE,
            Long.MIN_VALUE,
            Float.NaN,
            -0.0,
            'é'),
        new Primitives(
            false,
            Byte.MAX_VALUE,
            Short.MAX_VALUE,
            Integer.MAX_VALUE,
            Long.MAX_VALUE,
            Float.MIN_VALUE,
            Double.NEGATIVE_INFINITY,
            '\0'));
  }

  @Test
  void boxesMayBeNull() {
    assertRoundTrip(
        Boxes.class,
        new Boxes(true, (byte) 1, (short) 2, 3, 4L, 0.1f, 0.1, 'x'),
        new Boxes(null, null, null, null, null, null, null, null));
  }

  @Test
  void timesKeepTheirNanoseconds() {
    Instant instant = Instant.parse("1969-12-31T23:59:59.123456789Z");
    assertRoundTrip(
        Times.class,
        new Times(
            instant,
            LocalDate.of(-4000, 1, 1),
            LocalTime.MAX,
            LocalDateTime.of(2261, 1, 1, 0, 0, 0, 1),
            Duration.ofNanos(-1),
            Period.of(1, 2, 3),
            instant.atOffset(ZoneOffset.UTC),
            instant.atZone(ZoneId.of("Asia/Tokyo"))),
        new Times(null, null, null, null, null, null, null, null));
  }

  @Test
  void timesWithoutAnArrowTypeGoAsText() {
    assertRoundTrip(
        Calendar.class,
        new Calendar(
            Year.of(7),
            YearMonth.of(12345, 6),
            MonthDay.of(2, 29),
            OffsetTime.MAX,
            ZoneId.of("Europe/Oslo"),
            ZoneOffset.ofHours(-3),
            DayOfWeek.FRIDAY));
  }

  @Test
  void nestedValuesMayBeNullOrEmptyAtEveryLevel() {
    var leg = new Leg(5, Side.SELL);
    assertRoundTrip(
        Order.class,
        new Order(
            new UUID(-1, 2),
            new BigDecimal("-12.50"),
            BigInteger.TEN.pow(70),
            leg,
            Arrays.asList(leg, null, new Leg(0, null)),
            Set.of("a", "😀"),
            Map.of(Side.BUY, Arrays.asList(1L, null), Side.SELL, List.of())),
        new Order(null, null, null, null, null, null, null),
        new Order(
            null, null, null, null, List.of(), Set.of(), Collections.singletonMap(Side.BUY, null)));
  }

  @Test
  void arraysAreLists() {
    var full =
        new WithArrays(
            new byte[] {1, -1},
            new float[] {0.1f, 2},
            new int[][] {{1}, null, {}},
            new boolean[] {true, false},
            new Leg[] {new Leg(1, Side.BUY), null},
            "a",
            null);
    List<WithArrays> records = List.of(full, new WithArrays(null, null, null, null, null));

    assertThat(throughBytes(Rows.of(WithArrays.class), records))
        .usingRecursiveComparison()
        .isEqualTo(records);
  }

  @Test
  void theSchemaFollowsTheComponents() {
    String leg = "struct<quantity: int32 not null, side: dictionary<int16, utf8>>";
    Schema schema = Rows.of(Order.class).schema();

    assertThat(schema.fields().stream().map(Field::toString))
        .containsExactly(
            "id: fixed_size_binary[16]",
            "px: decimal128(38, 2)",
            "serial: decimal256(76, 0)",
            "first: " + leg,
            "legs: list<item: " + leg + ">",
            "tags: list<item: utf8>",
            "fills: map<entries: struct<key: dictionary<int16, utf8> not null, value: list<item: int64>> not null>");
    assertThat(schema.field("id").metadata().get("ARROW:extension:name")).contains("arrow.uuid");
  }

  @Test
  void anEnumsDictionaryIsSentOnce() {
    ArrowStream legs =
        Rows.of(Leg.class).withMaxRows(1).stream(
            Flux.just(new Leg(1, Side.SELL), new Leg(2, null), new Leg(3, Side.BUY)));

    StepVerifier.create(
            ArrowFlux.frames(ArrowFlux.encode(legs))
                .filter(frame -> frame.kind() == Frame.Kind.DICTIONARY_BATCH))
        .expectNextCount(1)
        .verifyComplete();
  }

  @Test
  void noRecordsStillMakeAStreamWithTheSchema() {
    Rows<Leg> rows = Rows.of(Leg.class);

    StepVerifier.create(
            ArrowFlux.decode(
                ArrowFlux.encode(rows.stream(Flux.empty())), in -> Mono.just(in.schema())))
        .expectNext(rows.schema())
        .verifyComplete();
  }

  @SafeVarargs
  @SuppressWarnings("varargs") // the array is only read
  private static <T extends Record> void assertRoundTrip(Class<T> type, T... given) {
    Rows<T> rows = Rows.of(type);
    List<T> records = List.of(given);
    assertThat(rows.fromBatch(rows.toBatch(records))).isEqualTo(records);
    assertThat(throughBytes(rows, records)).isEqualTo(records);
    assertThat(throughBytes(rows.withMaxRows(1), records)).isEqualTo(records);
  }

  private static <T extends Record> List<T> throughBytes(Rows<T> rows, List<T> records) {
    Flux<ByteBuffer> bytes = ArrowFlux.encode(rows.stream(Flux.fromIterable(records)));
    return ArrowFlux.decode(bytes, DecodeOptions.defaults().withStrict(true), rows::fromStream)
        .collectList()
        .block();
  }
}
