package io.arrowflux.transport.jackson;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.rows.Rows;
import io.arrowflux.rows.Views;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Many classes under many settings, on each Jackson: Arrow is declined, or it shows what the JSON
 * shows and accepts nothing that the JSON does not.
 */
class DifferentialTest {
  enum Level {
    LOW,
    HIGH
  }

  record Inner(String note, @JsonIgnore String secret) {}

  record Flat(String firstName, Integer age, Level level) {}

  record Nested(String firstName, Inner inner, List<Inner> inners, Map<String, String> tags) {}

  record Required(
      String firstName,
      @JsonProperty(required = true, access = JsonProperty.Access.WRITE_ONLY) String password) {}

  record Aliased(
      String firstName,
      @JsonAlias("secret") @JsonProperty(access = JsonProperty.Access.WRITE_ONLY)
          String password) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Lenient(String firstName) {}

  record Hidden(String firstName, @JsonIgnore String secret) {}

  record Dense(String firstName, @JsonSetter(contentNulls = Nulls.SKIP) List<String> words) {}

  public static class Defaults {
    public String firstName = "default";
    public Integer age = 7;
    public List<String> words = List.of("default");
  }

  public static class Skipping {
    @JsonSetter(nulls = Nulls.SKIP)
    public String firstName = "default";
  }

  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  public static class Shy {
    public String firstName = "a default that the JSON never shows";
  }

  public static class Gathering {
    public String firstName;
    final Map<String, Object> rest = new HashMap<>();

    @JsonAnySetter
    void other(String name, Object value) {
      rest.put(name, value);
    }
  }

  /** Stands for a lazy collection, which a module writes as null. */
  static final class Lazy extends ArrayList<Inner> {
    private static final long serialVersionUID = 1L;
  }

  private static final Inner INNER = new Inner("n", "s3cret");

  static Stream<Arguments> mappers() {
    return Json.all()
        .flatMap(
            json ->
                Stream.of(
                    Arguments.of(json, "plain"),
                    Arguments.of(json.withSnakeCase(), "snake case"),
                    Arguments.of(
                        json.withNulls(JsonSetter.Value.forValueNulls(Nulls.SKIP)),
                        "nulls skipped"),
                    Arguments.of(
                        json.withNulls(JsonSetter.Value.forValueNulls(Nulls.FAIL)),
                        "nulls refused"),
                    Arguments.of(
                        json.withNulls(JsonSetter.Value.forContentNulls(Nulls.AS_EMPTY)),
                        "nulls emptied"),
                    Arguments.of(json.withBlanksAsNull(), "blanks as null"),
                    Arguments.of(json.withNullFor(Lazy.class), "a serializer for a subclass"),
                    Arguments.of(
                        json.withModuleThatHides(Lazy.class), "a module like Hibernate's")));
  }

  static Stream<Arguments> mappersAndFeatures() {
    return Stream.concat(
        mappers(),
        Json.all()
            .flatMap(json -> json.withEachFeatureFlipped().entrySet().stream())
            .map(each -> Arguments.of(each.getValue(), each.getKey())));
  }

  @ParameterizedTest(name = "{0}, {1}")
  @MethodSource("mappersAndFeatures")
  void arrowShowsWhatTheJsonShows(Json json, String setting) throws IOException {
    var lazy = new Lazy();
    lazy.add(INNER);
    int compared = 0;
    for (Object value :
        List.of(
            new Flat("Ada", 36, Level.HIGH),
            new Flat("", null, null),
            new Nested("Ada", INNER, List.of(INNER, INNER), Map.of("k", "v")),
            new Nested(null, null, lazy, null),
            new Required("Ada", "s3cret"),
            new Hidden("Ada", "s3cret"),
            new Defaults(),
            new Shy())) {
      Object shown = shown(json, value);
      if (shown != null) {
        assertThat(withoutNulls(shown))
            .as("%s", value)
            .isEqualTo(withoutNulls(plain().read(json.write(value), Map.class)));
        compared++;
      }
    }
    assertThat(compared).isGreaterThanOrEqualTo(setting.equals("plain") ? 7 : 0);
  }

  @ParameterizedTest(name = "{0}, {1}")
  @MethodSource("mappersAndFeatures")
  void arrowAcceptsOnlyWhatTheJsonDoes(Json json, String setting) throws IOException {
    int compared = 0;
    for (Class<?> type :
        List.of(
            Flat.class,
            Required.class,
            Aliased.class,
            Lenient.class,
            Hidden.class,
            Dense.class,
            Defaults.class,
            Skipping.class,
            Gathering.class)) {
      for (RecordBatch upload : uploads()) {
        Object accepted = accepted(json, type, upload);
        if (accepted != null) {
          String text = plain().write(Rows.ofMaps().fromBatch(upload).get(0));
          assertThat(accepted)
              .as("%s as %s", text, type)
              .usingRecursiveComparison()
              .isEqualTo(json.read(text, type));
          compared++;
        }
      }
    }
    assertThat(compared).isGreaterThanOrEqualTo(setting.equals("plain") ? 20 : 0);
  }

  private static List<RecordBatch> uploads() {
    Schema all =
        Schema.of(
            Field.nullable("firstName", DataType.UTF8),
            Field.nullable("age", DataType.INT32),
            Field.nullable("level", DataType.UTF8),
            Field.nullable("words", DataType.listOf(DataType.UTF8)),
            Field.nullable("secret", DataType.UTF8));
    RecordBatch rows =
        RecordBatch.builder(all)
            .addRow("Ada", 36, "HIGH", List.of("a", "b"), "s")
            .addRow(null, null, null, null, null)
            .addRow("", 0, "LOW", Arrays.asList("a", null), "")
            .build();
    return Stream.of(
            rows,
            rows.select("firstName"),
            rows.select("firstName", "secret"),
            rows.select("firstName", "age", "level"),
            rows.select("firstName", "age", "words"))
        .flatMap(batch -> IntStream.range(0, batch.rowCount()).mapToObj(row -> batch.slice(row, 1)))
        .toList();
  }

  /** Null if it is declined or refused. */
  @SuppressWarnings("unchecked")
  private static Object shown(Json json, Object value) {
    var type = (Class<Object>) value.getClass();
    try {
      return Rows.ofMaps()
          .fromBatch(
              Views.writing(type, JacksonView.of(json.mapper(), type, true))
                  .toBatch(List.of(value)))
          .get(0);
    } catch (IllegalArgumentException declined) {
      return null;
    }
  }

  private static Object accepted(Json json, Class<?> type, RecordBatch upload) {
    try {
      return Views.reading(type, JacksonView.of(json.mapper(), type, false))
          .fromBatch(upload)
          .get(0);
    } catch (IllegalArgumentException | ArrowException declined) {
      return null;
    }
  }

  /** A column cannot be left out for one row, so a null is as good as a missing property. */
  private static Object withoutNulls(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .filter(entry -> entry.getValue() != null)
          .collect(Collectors.toMap(Map.Entry::getKey, entry -> withoutNulls(entry.getValue())));
    }
    return value instanceof List<?> list
        ? list.stream().map(DifferentialTest::withoutNulls).toList()
        : value;
  }

  private static Json plain() {
    return Json.all().findFirst().orElseThrow();
  }
}
