package io.arrowflux.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.rows.mapping.Conventions;
import io.arrowflux.rows.mapping.HeapAllowance;
import io.arrowflux.rows.mapping.View;
import io.arrowflux.testing.Streams;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

class ViewTest {
  enum Role {
    ADMIN,
    GUEST
  }

  record Key(@ArrowField(name = "key_id") int id, String secret) {}

  record User(String name, Role role, List<Key> keys, long secret) {}

  record Session(String name, Thread secret, Optional<String> token) {}

  record Person(String name, Person parent) {}

  public static class Account {
    public String name = "a";
  }

  public static class Premium extends Account {}

  /** Hides some names at every depth, and shouts the others. */
  record Hiding(View all, Set<String> hidden) implements View {
    @Override
    public List<Property> properties(Class<?> type) {
      return all.properties(type).stream()
          .filter(each -> !hidden.contains(each.name()))
          .map(
              each ->
                  new Property(each.name().toUpperCase(Locale.ROOT), each.member(), this, false))
          .toList();
    }

    @Override
    public String constant(Enum<?> constant) {
      return constant.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public void subclass(Class<?> declared, Class<?> actual) {
      throw new IllegalStateException(
          actual.getSimpleName() + " is not " + declared.getSimpleName());
    }
  }

  private static final View WRITTEN = new Hiding(Conventions.WRITTEN, Set.of("secret", "token"));
  private static final View READ = new Hiding(Conventions.READ, Set.of("secret", "token"));
  private static final User USER = new User("ann", Role.ADMIN, List.of(new Key(1, "pin")), 42);

  @Test
  void hiddenPropertiesAreNotWrittenAtAnyDepth() {
    RecordBatch batch = Views.writing(User.class, WRITTEN).toBatch(List.of(USER));

    assertThat(batch.schema().fields()).extracting("name").containsExactly("NAME", "ROLE", "KEYS");
    assertThat(batch.column("ROLE").get(0)).isEqualTo("admin");
    assertThat(batch.column("KEYS").get(0)).hasToString("[{key_id=1}]");
  }

  @Test
  void hiddenPropertiesGetDefaultsWhateverIsSent() {
    RecordBatch everything =
        Views.writing(User.class, new Hiding(Conventions.WRITTEN, Set.of())).toBatch(List.of(USER));

    assertThat(Views.reading(User.class, READ).fromBatch(everything))
        .containsExactly(new User("ann", Role.ADMIN, List.of(new Key(1, null)), 0));
  }

  @Test
  void aHiddenPropertysTypeDoesNotMatter() {
    RecordBatch batch =
        Views.writing(Session.class, WRITTEN)
            .toBatch(List.of(new Session("s", Thread.currentThread(), Optional.of("t"))));

    assertThat(Views.reading(Session.class, READ).fromBatch(batch))
        .containsExactly(new Session("s", null, Optional.empty()));
  }

  @Test
  void aClassMayHoldItselfIfTheInnerViewEndsIt() {
    View inner = new Hiding(Conventions.WRITTEN, Set.of("parent"));
    View outer =
        type ->
            Conventions.WRITTEN.properties(type).stream()
                .map(each -> new View.Property(each.name(), each.member(), inner, false))
                .toList();

    assertThat(Views.writing(Person.class, outer).schema())
        .hasToString("[name: utf8, parent: struct<NAME: utf8>]");
  }

  @Test
  void anOptionalPropertyWithNoColumnKeepsItsDefault() {
    View lenient =
        type ->
            Conventions.READ.properties(type).stream()
                .map(each -> new View.Property(each.name(), each.member(), each.inner(), true))
                .toList();
    RecordBatch other = Streams.numbers(0, 1);

    assertThat(Views.reading(Key.class, lenient).fromBatch(other))
        .containsExactly(new Key(0, null));
    assertThat(Views.reading(Account.class, lenient).fromBatch(other).get(0).name).isEqualTo("a");
  }

  @Test
  void allBatchesOfAListShareOneAllowance() {
    Rows<Key> rows = Rows.of(Key.class).withMaxRows(10);
    ArrowStream keys = rows.stream(Flux.range(0, 1_000).map(id -> new Key(id, "pin")));

    assertThat(Views.readAll(rows, keys, new HeapAllowance(1_000_000, "size", bytes -> {})).block())
        .hasSize(1_000);
    assertThatThrownBy(
            () -> Views.readAll(rows, keys, new HeapAllowance(1_000, "size", bytes -> {})).block())
        .hasMessageContaining("expand to over 1000 bytes");
  }

  @Test
  void aViewMayRefuseASubclass() {
    Rows<Account> rows = Views.writing(Account.class, WRITTEN);

    assertThat(rows.toBatch(List.of(new Account())).rowCount()).isOne();
    assertThatThrownBy(() -> rows.toBatch(List.of(new Premium())))
        .hasMessage("Premium is not Account");
  }
}
