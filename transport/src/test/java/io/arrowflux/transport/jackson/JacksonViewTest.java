package io.arrowflux.transport.jackson;

import static com.fasterxml.jackson.annotation.JsonProperty.Access.READ_ONLY;
import static com.fasterxml.jackson.annotation.JsonProperty.Access.WRITE_ONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JacksonInject;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFilter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIgnoreType;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.rows.ArrowField;
import io.arrowflux.rows.Rows;
import io.arrowflux.rows.Views;
import io.arrowflux.schema.Field;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Jackson itself is the oracle: what Arrow shows or accepts is compared with what JSON does. */
@ParameterizedClass
@MethodSource("io.arrowflux.transport.jackson.Json#all")
record JacksonViewTest(Json json) {
  record Plain(String name, String secret) {}

  record Ignored(String name, @JsonIgnore String secret) {}

  record IgnoredAccessor(String name, String secret) {
    @JsonIgnore
    @Override
    public String secret() {
      return secret;
    }
  }

  @JsonIgnoreProperties("secret")
  record IgnoredByName(String name, String secret) {}

  @JsonIncludeProperties("name")
  record Included(String name, String secret) {}

  record WriteOnly(String name, @JsonProperty(access = WRITE_ONLY) String secret) {}

  record ReadOnly(String name, @JsonProperty(access = READ_ONLY) String secret) {}

  @JsonIgnoreProperties(value = "secret", allowGetters = true)
  record GettersOnly(String name, String secret) {}

  @JsonIgnoreType
  record Key(String secret) {}

  record HoldsKey(String name, Key key, @JsonIgnore Thread unmappable) {}

  interface HidesSecret {
    @JsonIgnore
    String secret();
  }

  record Inherits(String name, String secret) implements HidesSecret {}

  @JsonIgnoreProperties("secret")
  interface MixIn {}

  record Nested(
      Ignored one,
      List<Ignored> list,
      Set<WriteOnly> set,
      Optional<IgnoredByName> maybe,
      Map<String, List<Included>> map) {}

  record ByPlace(
      Plain open,
      @JsonIgnoreProperties("secret") Plain one,
      @JsonIgnoreProperties("secret") List<Plain> list,
      @JsonIncludeProperties("name") Optional<Plain> maybe) {}

  record AllPlaces(Plain open, Plain one, List<Plain> list, Optional<Plain> maybe) {}

  enum Side {
    @JsonProperty("b")
    BUY,
    @JsonProperty("s")
    SELL
  }

  record Renamed(@JsonProperty("id") int orderId, String firstName, Side side, List<Side> sides) {}

  public static class Bean {
    public String name = "n";
    private String secret = "default";
    private String role = "user";

    @JsonIgnore
    public String getSecret() {
      return secret;
    }

    @JsonProperty
    public void setSecret(String secret) {
      this.secret = secret;
    }

    @JsonProperty(access = READ_ONLY)
    public String getRole() {
      return role;
    }

    public void setRole(String role) {
      this.role = role;
    }
  }

  @JsonIgnoreProperties("role")
  public static class Reticent extends Bean {}

  public static class Talkative extends Bean {
    public Thread getUnmappable() {
      return Thread.currentThread();
    }
  }

  record Masked(String name, @JsonIgnore String secret) {
    @JsonProperty("hint")
    String hint() {
      return secret.substring(0, 1);
    }
  }

  private static final Plain PLAIN = new Plain("n", "s3cret");

  @Test
  void hiddenPropertiesHaveNoColumn() throws IOException {
    for (Object value :
        List.of(
            new Ignored("n", "s"),
            new IgnoredAccessor("n", "s"),
            new IgnoredByName("n", "s"),
            new Included("n", "s"),
            new WriteOnly("n", "s"),
            new Inherits("n", "s"),
            new HoldsKey("n", new Key("s"), Thread.currentThread()))) {
      assertThat(shownAlike(json, value)).isEqualTo(Map.of("name", "n"));
    }
    assertThat(shownAlike(json.withMixIn(Plain.class, MixIn.class), PLAIN))
        .containsOnlyKeys("name");
    assertThat(shownAlike(json, new Bean())).containsOnlyKeys("name", "role");
    assertThat(shownAlike(json, new ReadOnly("n", "s"))).containsOnlyKeys("name", "secret");
    assertThat(shownAlike(json, new Masked("n", "s3cret"))).containsOnlyKeys("name", "hint");
  }

  @Test
  void whatIsHiddenStaysSoAtAnyDepth() throws IOException {
    var ignored = new Ignored("n", "s3cret");
    var nested =
        new Nested(
            ignored,
            List.of(ignored),
            Set.of(new WriteOnly("n", "s3cret")),
            Optional.of(new IgnoredByName("n", "s3cret")),
            Map.of("k", List.of(new Included("n", "s3cret"))));

    assertThat(shown(json, nested).toString()).doesNotContain("secret").contains("name=n");
    assertThat(
            shownAlike(json, new ByPlace(PLAIN, PLAIN, List.of(PLAIN), Optional.of(PLAIN)))
                .toString())
        .containsOnlyOnce("s3cret");
  }

  @Test
  void columnsAndConstantsHaveJacksonsNamesInTheRecordsOrder() throws IOException {
    Json snake = json.withSnakeCase();
    var order = new Renamed(7, "Ada", Side.SELL, List.of(Side.BUY));

    assertThat(shownAlike(snake, order).keySet())
        .containsExactly("id", "first_name", "side", "sides");
    assertThat(
            reading(snake, Renamed.class)
                .fromBatch(writing(snake, Renamed.class).toBatch(List.of(order))))
        .containsExactly(order);
  }

  @Test
  void hiddenPropertiesAreNotAccepted() throws IOException {
    assertThat(accepted(json, PLAIN, Ignored.class).secret()).isNull();
    assertThat(accepted(json, PLAIN, IgnoredAccessor.class).secret()).isNull();
    assertThat(accepted(json, PLAIN, IgnoredByName.class).secret()).isNull();
    assertThat(accepted(json, PLAIN, Included.class).secret()).isNull();
    assertThat(accepted(json, PLAIN, ReadOnly.class).secret()).isNull();
    assertThat(accepted(json, PLAIN, GettersOnly.class).secret()).isNull();
    assertThat(accepted(json.withMixIn(Plain.class, MixIn.class), PLAIN, Plain.class).secret())
        .isNull();
    assertThat(accepted(json, PLAIN, WriteOnly.class).secret()).isEqualTo("s3cret");
  }

  @Test
  void hiddenPropertiesAreNotAcceptedAtAnyDepth() {
    RecordBatch all = batchOf(new AllPlaces(PLAIN, PLAIN, List.of(PLAIN), Optional.of(PLAIN)));
    var bare = new Plain("n", null);

    assertThat(reading(json, ByPlace.class).fromBatch(all))
        .containsExactly(new ByPlace(PLAIN, bare, List.of(bare), Optional.of(bare)));
  }

  @Test
  void aBeanKeepsItsDefaultsForWhatIsNotAccepted() throws IOException {
    record Upload(String name, String secret, String role) {}

    Bean bean = accepted(json, new Upload("Ada", "s", "admin"), Bean.class);

    assertThat(List.of(bean.name, bean.getSecret(), bean.getRole()))
        .containsExactly("Ada", "s", "user");
  }

  @Test
  void aClassReadsWhatItWroteWithoutItsWriteOnlyColumns() {
    RecordBatch written = writing(json, WriteOnly.class).toBatch(List.of(new WriteOnly("n", "s")));

    assertThat(reading(json, WriteOnly.class).fromBatch(written))
        .containsExactly(new WriteOnly("n", null));
  }

  @Test
  void aSubclassThatHidesMoreFailsRatherThanShowsIt() {
    Rows<Bean> rows = writing(json, Bean.class);

    assertThat(rows.toBatch(List.of(new Talkative())).rowCount()).isEqualTo(1);
    assertThatThrownBy(() -> rows.toBatch(List.of(new Reticent()))).hasMessageContaining("role");
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  interface Event {}

  @SuppressWarnings("ArrayRecordComponent") // as users have them
  record Everything(
      @ArrowField(name = "px", scale = 2) BigDecimal price,
      @JsonFormat(shape = JsonFormat.Shape.STRING) long id,
      boolean isOpen,
      char letter,
      byte[] bytes,
      int[] numbers,
      Plain[] plains,
      UUID uuid,
      Instant instant,
      @JsonFormat(pattern = "dd.MM.yyyy") LocalDate date,
      LocalTime time,
      LocalDateTime local,
      OffsetDateTime offset,
      ZonedDateTime zoned,
      Duration duration,
      Period period,
      Year year,
      ZoneId zone,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<Thread.State, List<String>> states)
      implements Event {}

  @Test
  void aRecordThatHidesNothingKeepsItsSchema() {
    assertThat(writing(json, Everything.class).schema())
        .isEqualTo(Rows.of(Everything.class).schema());
    assertThat(
            reading(json, Everything.class).fromBatch(Rows.of(Everything.class).toBatch(List.of())))
        .isEmpty();
  }

  @JsonFilter("f")
  record Filtered(String name) {}

  record FilteredHere(@JsonFilter("f") List<Plain> plains) {}

  record AsValue(@JsonValue String name, String secret) {}

  record YearOnly(@JsonFormat(pattern = "yyyy") LocalDate born) {}

  record MinutesOnly(@JsonFormat(pattern = "HH:mm") List<LocalTime> times) {}

  record SomeKeys(@JsonIgnoreProperties("secret") Map<String, String> map) {}

  record RecordKeys(Map<Plain, String> map) {}

  record RenamedKeys(Map<Side, String> map) {}

  record Unwrapped(String id, @JsonUnwrapped Plain plain) {}

  record Flattened(String name, @JsonAnyGetter Map<String, String> rest) {}

  record Picky(
      @JsonInclude(value = JsonInclude.Include.CUSTOM, valueFilter = Object.class) String name) {}

  @JsonIdentityInfo(generator = ObjectIdGenerators.IntSequenceGenerator.class)
  record Identified(String name) {}

  record Numbered(@JsonFormat(shape = JsonFormat.Shape.NUMBER) Thread.State state) {}

  record Polymorphic(List<Event> events) {}

  record Recursive(String name, Recursive next) {}

  @Test
  void whatColumnsCannotFollowIsNotWritten() {
    for (Class<?> type :
        List.of(
            Filtered.class,
            FilteredHere.class,
            AsValue.class,
            YearOnly.class,
            MinutesOnly.class,
            SomeKeys.class,
            RecordKeys.class,
            RenamedKeys.class,
            Unwrapped.class,
            Flattened.class,
            Picky.class,
            Identified.class,
            Numbered.class,
            Polymorphic.class,
            Recursive.class)) {
      assertDeclined(json, type, true);
    }
  }

  record Parsed(String name, String secret) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Parsed of(Map<String, String> all) {
      return new Parsed(all.get("name"), "");
    }
  }

  record Injected(String name, @JacksonInject("tenant") String tenant) {}

  record NoNulls(@JsonSetter(nulls = Nulls.FAIL) String name) {}

  enum Role {
    USER,
    ADMIN;

    @JsonCreator
    static Role of(String name) {
      return name.isEmpty() ? null : USER;
    }
  }

  record Demoted(Role role) {}

  @Test
  void whatColumnsCannotFollowIsNotRead() {
    for (Class<?> type :
        List.of(
            Parsed.class,
            Injected.class,
            NoNulls.class,
            Demoted.class,
            SomeKeys.class,
            Unwrapped.class)) {
      assertDeclined(json, type, false);
    }
  }

  @Test
  void theApplicationsOwnCodeAndViewsAreDeclinedBothWays() {
    for (boolean writing : List.of(true, false)) {
      json.customized().forEach(type -> assertDeclined(json, type, writing));
      assertDeclined(json.withMaskedStrings(), Plain.class, writing);
      assertDeclined(json.withMaskedStrings(), String[].class, writing);
      assertDeclined(json.withDefaultView(Object.class), Plain.class, writing);
    }
  }

  private static void assertDeclined(Json json, Class<?> type, boolean writing) {
    assertThatIllegalArgumentException()
        .as(type.getSimpleName())
        .isThrownBy(() -> JacksonView.of(json.mapper(), type, writing));
  }

  private static Map<String, Object> shownAlike(Json json, Object value) throws IOException {
    Map<String, Object> row = shown(json, value);
    assertThat(row).isEqualTo(json.read(json.write(value), Map.class));
    return row;
  }

  private static Map<String, Object> shown(Json json, Object value) {
    RecordBatch batch = writing(json, classOf(value)).toBatch(List.of(value));
    Map<String, Object> row = new LinkedHashMap<>();
    for (Field field : batch.schema().fields()) {
      row.put(field.name(), batch.column(field.name()).get(0));
    }
    return row;
  }

  private static <T> T accepted(Json json, Object upload, Class<T> type) throws IOException {
    T fromArrow = reading(json, type).fromBatch(batchOf(upload)).get(0);
    Json plain = Json.all().findFirst().orElseThrow();
    assertThat(fromArrow)
        .usingRecursiveComparison()
        .isEqualTo(json.read(plain.write(upload), type));
    return fromArrow;
  }

  private static RecordBatch batchOf(Object value) {
    return Rows.of(classOf(value)).toBatch(List.of(value));
  }

  @SuppressWarnings("unchecked")
  private static Class<Object> classOf(Object value) {
    return (Class<Object>) value.getClass();
  }

  private static <T> Rows<T> writing(Json json, Class<T> type) {
    return Views.writing(type, JacksonView.of(json.mapper(), type, true));
  }

  private static <T> Rows<T> reading(Json json, Class<T> type) {
    return Views.reading(type, JacksonView.of(json.mapper(), type, false));
  }
}
