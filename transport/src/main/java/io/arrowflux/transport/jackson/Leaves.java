package io.arrowflux.transport.jackson;

import static io.arrowflux.transport.jackson.Follower.require;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Runs Jackson on sample enums and times. Annotations, features, overrides and modules can all
 * change how it writes them, and only the output shows their combined effect.
 */
final class Leaves {
  private static final ZonedDateTime SAMPLE = ZonedDateTime.parse("1987-10-23T03:45:56.123456781Z");

  private static final Map<Class<?>, Function<ZonedDateTime, Object>> TIMES =
      Map.ofEntries(
          Map.entry(ZonedDateTime.class, time -> time),
          Map.entry(OffsetDateTime.class, OffsetDateTime::from),
          Map.entry(Instant.class, Instant::from),
          Map.entry(LocalDateTime.class, LocalDateTime::from),
          Map.entry(LocalDate.class, LocalDate::from),
          Map.entry(LocalTime.class, LocalTime::from),
          Map.entry(OffsetTime.class, OffsetTime::from),
          Map.entry(YearMonth.class, YearMonth::from),
          Map.entry(MonthDay.class, MonthDay::from),
          Map.entry(Year.class, Year::from),
          Map.entry(Date.class, time -> Date.from(time.toInstant())),
          Map.entry(Duration.class, time -> Duration.between(Instant.EPOCH, time)));

  private Leaves() {}

  /**
   * Refuses a format that drops part of a time. With "yyyy", JSON shows only a birth year, while a
   * column would reveal the day.
   */
  static void requireWholeTimes(Site site) {
    Function<ZonedDateTime, Object> convert = TIMES.get(site.type());
    if (convert == null) {
      return;
    }
    Object sample = convert.apply(SAMPLE);
    String json = site.write(sample);
    for (ChronoUnit unit :
        Stream.of(ChronoUnit.values()).takeWhile(unit -> unit != ChronoUnit.ERAS).toList()) {
      Object later = convert.apply(SAMPLE.plus(1, unit));
      require(
          later.equals(sample) || !site.write(later).equals(json),
          "Jackson's format leaves out the " + unit);
    }
  }

  /** The text of each constant of an enum. */
  static Map<Enum<?>, String> constants(Site site, boolean writing) {
    Map<Enum<?>, String> texts = new HashMap<>();
    for (Object constant : site.type().getEnumConstants()) {
      String json = writing ? site.write(constant) : site.writeBody(constant);
      if (!(site.readBody(json, Object.class) instanceof String text)) {
        throw new IllegalArgumentException("Jackson writes " + constant + " as " + json);
      }
      require(
          writing || site.readBody(json, site.type()) == constant,
          "Jackson does not read " + constant);
      texts.put((Enum<?>) constant, text);
    }
    require(
        Set.copyOf(texts.values()).size() == texts.size(), "Jackson writes two constants alike");
    return texts;
  }

  /**
   * JSON shows a map's key only as text. So a key must be a JDK value, whose text shows all of it,
   * or an enum that is written by its name.
   */
  static void requirePlainKeys(Site map, Class<?> key) {
    require(
        Settings.isStock(map.keyHandler()) && (key.isEnum() || Follower.isOfTheJdk(key)),
        "Jackson turns the keys into other text");
    for (Object constant : key.isEnum() ? key.getEnumConstants() : new Object[0]) {
      Object written = map.readBody(map.writeBody(Map.of(constant, 0)), Map.class);
      require(
          written instanceof Map<?, ?> keys && keys.containsKey(((Enum<?>) constant).name()),
          "Jackson renames the key " + constant);
    }
  }
}
