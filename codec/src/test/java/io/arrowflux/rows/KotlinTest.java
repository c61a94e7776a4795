package io.arrowflux.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.handmade.ChildJvm;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Streams;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kotlin.Unit;
import org.jetbrains.kotlin.cli.jvm.K2JVMCompiler;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Classes that the Kotlin compiler has made, without kotlin-reflect. */
class KotlinTest {
  private static final String SOURCE =
      """
      @JvmInline value class Id(val number: Long)
      data class Leg(val venue: String, val fee: Double?)
      data class Order(
          val id: Id, val symbol: String, val note: String?, val isOpen: Boolean,
          val tags: List<String>, val sizes: Set<Int?>, val leg: Leg?, val lots: Int = 7) {
        internal val secret = "hidden"
      }
      fun samples() = listOf(
          Order(Id(1), "A", null, true, listOf("x"), setOf(1, null), Leg("v", null), 2),
          Order(Id(2), "B", "n", false, listOf(), setOf(), null))
      """;

  private static Rows<Object> rows;
  private static List<Object> samples;

  @BeforeAll
  @SuppressWarnings("unchecked") // the classes are known only at run time
  static void compile(@TempDir Path folder) throws Exception {
    Path source = Files.writeString(folder.resolve("orders.kt"), SOURCE);
    String library =
        Path.of(Unit.class.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    ChildJvm.run(
        folder,
        "512m",
        jar -> true,
        K2JVMCompiler.class,
        "-no-stdlib",
        "-no-reflect",
        "-cp",
        library,
        "-d",
        folder.toString(),
        source.toString());
    var loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, KotlinTest.class.getClassLoader());
    rows = Rows.of((Class<Object>) loader.loadClass("Order"));
    samples = (List<Object>) loader.loadClass("OrdersKt").getMethod("samples").invoke(null);
  }

  @Test
  void theSchemaHasKotlinsNamesAndNullability() {
    Schema schema = rows.schema();

    assertThat(schema.fields().stream().map(field -> field.name() + (field.nullable() ? "?" : "")))
        .containsExactly("id", "symbol", "note?", "isOpen", "tags", "sizes", "leg?", "lots");
    assertThat(schema.field("id").type()).isEqualTo(DataType.INT64);
    assertThat(schema.field("tags").type().children().get(0).nullable()).isFalse();
    assertThat(schema.field("sizes").type().children().get(0).nullable()).isTrue();
  }

  @Test
  void objectsComeBackEqual() {
    assertThat(rows.fromBatch(Streams.decode(Streams.encode(rows.toBatch(samples))).get(0)))
        .isEqualTo(samples);
  }

  @Test
  void aMissingColumnTakesItsDefault() {
    assertThat(rows.fromBatch(rows.toBatch(samples).drop("lots")).get(1)).isEqualTo(samples.get(1));
  }

  @Test
  void aNullWhereKotlinHasNoneNamesItsField() {
    RecordBatch batch =
        rows.toBatch(samples)
            .withColumn(
                Field.nullable("symbol", DataType.UTF8), Column.of(DataType.UTF8, "A", null));

    assertThatThrownBy(() -> rows.fromBatch(batch))
        .isInstanceOf(ArrowException.class)
        .hasMessageContaining("symbol");
  }
}
