package io.arrowflux.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The options and commands that change what rows look like, or make them. */
class ReshapingTest {
  @TempDir Path folder;

  @Test
  void aTableIsAlignedAndHasItsHeadingWithoutRows() {
    byte[] onePage = ArrowMessages.encodeStream(RecordBatch.concat(Samples.BATCHES));

    assertThat(Run.fed(onePage, "cat", "-", "--table").succeeds().stdout())
        .isEqualTo("id  sym\n--  ----\n 1  A\n 2  null\n 3  C\n");
    assertThat(Run.fed(Samples.stream(), "cat", "-", "--table", "--limit", 0).succeeds().stdout())
        .isEqualTo("id  sym\n--  ---\n");
  }

  @Test
  void rowsConformToAnotherFilesSchema() throws IOException {
    Schema wide =
        Schema.of(Field.nullable("new", DataType.BOOL), Field.required("id", DataType.FLOAT64));
    Path model =
        Files.write(
            folder.resolve("model.arrows"),
            ArrowMessages.encodeStream(wide, List.of(), EncodeOptions.defaults()));
    Path strict =
        Files.write(
            folder.resolve("strict.arrows"),
            ArrowMessages.encodeStream(
                Schema.of(Field.required("sym", DataType.UTF8)),
                List.of(),
                EncodeOptions.defaults()));

    assertThat(
            Samples.decode(
                Run.fed(Samples.stream(), "copy", "-", "-", "--schema-of", model, "--rows", 9)
                    .succeeds()
                    .bytes()))
        .containsExactly(
            RecordBatch.builder(wide)
                .addRow(null, 1.0)
                .addRow(null, 2.0)
                .addRow(null, 3.0)
                .build());
    Run.fed(Samples.stream(), "copy", "-", "-", "--schema-of", strict).failsWith("sym");
  }

  @Test
  void aQueryGoesThroughTheUsersDriver() throws URISyntaxException {
    Path jar =
        Path.of(org.h2.Driver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String query = "select x as \"n\", 'a' as \"s\" from system_range(1, 3)";

    assertThat(
            Samples.decode(
                Run.of("sql", "jdbc:h2:mem:", query, "-", "--driver", jar, "--select", "n")
                    .succeeds()
                    .bytes()))
        .singleElement()
        .satisfies(batch -> assertThat(batch.columns()).containsExactly(Column.ofLongs(1, 2, 3)));
    Run.of("sql", "jdbc:h2:mem:", "select * from nothing", "-", "--driver", jar)
        .failsWith("NOTHING");
    assertThat(
            Run.of("sql", "jdbc:other:;password=hush", query, "-", "--driver", jar)
                .failsWith("no driver")
                .stderr())
        .doesNotContain("hush");
    assertThat(Run.of("sql", "jdbc:h2:mem:", query, "-").exitCode()).isEqualTo(2);
    assertThat(Run.of("sql", "tcp://127.0.0.1:1", query, "-").exitCode()).isEqualTo(2);
  }

  @Test
  void aServedFileIsAFlightOfItsName() throws IOException {
    Path file = Files.write(folder.resolve("a b.arrows"), Samples.stream());

    try (Run server = Run.of("serve", file, "--port", 0, "--protocol", "flight")) {
      String url = "grpc://" + server.address();
      assertThat(Run.of("cat", url + "/a%20b.arrows").succeeds().stdout()).isEqualTo(Samples.JSON);
      assertThat(Run.of("cat", url + "?ticket=a%20b.arrows").succeeds().stdout())
          .isEqualTo(Samples.JSON);
      assertThat(Run.of("inspect", url + "/a%20b.arrows").succeeds().stdout()).contains("sym");
      Run.of("cat", url + "/other").failsWith("NOT_FOUND");
      Run.of("copy", file, url + "/in").failsWith("UNIMPLEMENTED");
    }
  }
}
