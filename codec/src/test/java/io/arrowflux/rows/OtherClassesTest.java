package io.arrowflux.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Streams;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Beans, maps, optionals and sets, and the canonical extension types. */
class OtherClassesTest {
  public static class Account {
    private long id;
    private Optional<String> nickname = Optional.empty();
    private Set<Integer> levels = Set.of();
    private final String password = "no getter";

    public long getId() {
      return id;
    }

    public void setId(long id) {
      this.id = id;
    }

    public Optional<String> getNickname() {
      return nickname;
    }

    public void setNickname(Optional<String> nickname) {
      this.nickname = nickname;
    }

    public Set<Integer> getLevels() {
      return levels;
    }

    public void setLevels(Set<Integer> levels) {
      this.levels = levels;
    }

    boolean takes(String attempt) {
      return password.equals(attempt);
    }
  }

  record Tagged(UUID id, boolean flag, String document, List<Float> tensor) {}

  private static final Extension TENSOR = new Extension.FixedShapeTensor(DataType.FLOAT32, 1, 2);
  private static final Schema EXTENDED =
      Schema.of(
          Extension.UUID.field("id"),
          Extension.BOOL8.field("flag"),
          Extension.JSON.field("document"),
          TENSOR.field("tensor"));
  private static final UUID ID = UUID.fromString("f0112233-4455-6677-8899-aabbccddeeff");
  private static final Map<String, Object> ROW =
      Map.of("id", ID, "flag", true, "document", "{}", "tensor", List.of(1f, 2f));

  @Test
  void aBeanShowsOnlyItsProperties() {
    var full = new Account();
    full.setId(1);
    full.setNickname(Optional.of("a"));
    full.setLevels(Set.of(3));
    Rows<Account> rows = Rows.of(Account.class);

    RecordBatch batch = sent(rows.toBatch(List.of(full, new Account())));

    assertThat(batch.schema().fields())
        .extracting(Field::name)
        .containsExactlyInAnyOrder("id", "nickname", "levels");
    assertThat(batch.column("nickname").asList()).containsExactly("a", null);
    assertThat(rows.fromBatch(batch))
        .usingRecursiveComparison()
        .isEqualTo(List.of(full, new Account()));
  }

  @Test
  void extensionsSurviveAndKeepTheirStorageValues() {
    RecordBatch batch = sent(Rows.ofMaps(EXTENDED).toBatch(List.of(ROW)));

    assertThat(batch.schema().fields())
        .map(field -> field.extension().orElseThrow())
        .containsExactly(Extension.UUID, Extension.BOOL8, Extension.JSON, TENSOR);
    assertThat(batch.column("id").getBytes(0))
        .asHexString()
        .isEqualTo("F0112233445566778899AABBCCDDEEFF");
    assertThat(batch.column("flag").getInt(0)).isEqualTo(1);
    assertThat(Rows.ofMaps().fromBatch(batch)).containsExactly(ROW);
    assertThat(Rows.of(Tagged.class).fromBatch(batch))
        .containsExactly(new Tagged(ID, true, "{}", List.of(1f, 2f)));
  }

  @Test
  void inAMapAMissingKeyIsNullAndAnUnknownOneAnError() {
    Rows<Map<String, Object>> rows = Rows.ofMaps(EXTENDED);

    assertThat(rows.toBatch(List.of(Map.of())).columns()).allMatch(column -> column.isNull(0));
    assertThatThrownBy(() -> rows.toBatch(List.of(Map.of("typo", 1))))
        .isInstanceOf(ArrowException.class)
        .hasMessageContaining("typo");
  }

  private static RecordBatch sent(RecordBatch batch) {
    return Streams.decode(Streams.encode(batch)).get(0);
  }
}
