package io.arrowflux.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.arrowflux.ArrowStream;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.testing.Streams;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

class RefusalTest {
  record Node(String name, List<Node> children) {}

  record Dated(Date when) {}

  record Holder(Map<String, Dated> byName) {}

  record Generic<T>(T value) {}

  record Empty() {}

  record Twice(int a, @ArrowField(name = "a") int b) {}

  record TooPrecise(@ArrowField(precision = 77) BigDecimal price) {}

  record Nowhere(@ArrowField(zone = "Mars/Olympus") Instant at) {}

  record Price(@ArrowField(scale = 2) BigDecimal amount) {}

  record Basket(List<Price> prices) {}

  record Event(Instant at) {}

  record Era(@ArrowField(unit = TimeUnit.MICROSECOND) Instant at) {}

  record Day(LocalDate day) {}

  record Counts(Map<String, Integer> counts) {}

  record Positive(long n) {
    Positive {
      if (n <= 0) {
        throw new IllegalArgumentException("n must be positive");
      }
    }
  }

  static Stream<Arguments> unmappable() {
    return Stream.of(
        arguments(Node.class, "Node.children: Node holds itself"),
        arguments(Holder.class, "Holder.byName.when: java.util.Date has no Arrow type"),
        arguments(Generic.class, "Generic.value: T has no Arrow type"),
        arguments(Empty.class, "at least one component"),
        arguments(Twice.class, "Twice.b: another component is named \"a\""),
        arguments(TooPrecise.class, "TooPrecise.price: a decimal256 has 1 to 76 digits"),
        arguments(Nowhere.class, "Nowhere.at: Unknown time-zone ID"));
  }

  @ParameterizedTest
  @MethodSource("unmappable")
  void aClassThatCannotBeMappedFailsAtOnce(Class<? extends Record> type, String message) {
    assertThatThrownBy(() -> Rows.of(type))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  static Stream<Arguments> unwritable() {
    return Stream.of(
        arguments(
            new Basket(List.of(new Price(new BigDecimal("1.005")))),
            "cannot hold 1.005",
            "prices.item.amount"),
        arguments(
            new Event(Instant.parse("9999-12-31T00:00:00Z")), "coarser @ArrowField(unit)", "at"),
        arguments(new Era(Instant.ofEpochSecond(0, 1)), "truncatedTo", "at"),
        arguments(new Day(LocalDate.MAX), "date32 cannot hold", "day"),
        arguments(new Counts(Collections.singletonMap(null, 1)), "not nullable", "counts.key"));
  }

  @ParameterizedTest
  @MethodSource("unwritable")
  void aValueThatDoesNotFitIsNeverRounded(Record record, String message, String path) {
    assertThatThrownBy(() -> write(record.getClass(), record))
        .isInstanceOf(ArrowException.class)
        .hasMessageContainingAll(message, "(field \"" + path + "\")");
  }

  @ParameterizedTest
  @ValueSource(longs = {Long.MIN_VALUE, Long.MAX_VALUE})
  void nanosecondsReachExactlyAsFarAsALong(long limit) {
    Instant last = Instant.EPOCH.plusNanos(limit);
    List<Event> events = List.of(new Event(last), new Event(last.minusSeconds(Long.signum(limit))));
    Rows<Event> rows = Rows.of(Event.class);

    assertThat(rows.fromBatch(rows.toBatch(events))).isEqualTo(events);
    assertThatThrownBy(() -> write(Event.class, new Event(last.plusNanos(Long.signum(limit)))))
        .isInstanceOf(ArrowException.class);
  }

  @Test
  void aCoarserUnitReachesFurther() {
    List<Era> eras =
        List.of(
            new Era(Instant.parse("0001-01-01T00:00:00Z")),
            new Era(Instant.parse("9999-12-31T23:59:59.999999Z")));
    Rows<Era> rows = Rows.of(Era.class);

    assertThat(rows.fromBatch(rows.toBatch(eras))).isEqualTo(eras);
  }

  @Test
  void aMissingColumnFailsEvenWithNoBatches() {
    StepVerifier.create(
            Rows.of(Event.class).fromStream(ArrowStream.of(Streams.NUMBERS, Flux.empty())))
        .verifyErrorMessage(
            "mismatch: no column is named \"at\"; the columns are [n] (field \"at\")");
  }

  @Test
  void aConstructorsRefusalIsBadData() {
    assertThatThrownBy(() -> Rows.of(Positive.class).fromBatch(Streams.numbers(0, 1)))
        .isInstanceOf(ArrowException.class)
        .hasMessageContainingAll("Positive", "n must be positive")
        .hasCauseInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void limitsMustBePositive() {
    Rows<Day> rows = Rows.of(Day.class);

    assertThatThrownBy(() -> rows.withMaxRows(0)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> rows.withMaxBytes(-1)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> rows.withMaxWait(Duration.ZERO))
        .isInstanceOf(IllegalArgumentException.class);
  }

  private static <T extends Record> void write(Class<T> type, Record record) {
    Rows.of(type).toBatch(List.of(type.cast(record)));
  }
}
