package io.arrowflux.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.RecordBatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValidateCommandTest {
  @Test
  void countsWhatIsValid() {
    assertThat(Run.fed(Samples.stream(), "validate", "-").succeeds().stdout())
        .isEqualTo("-: valid (rows: 3, batches: 2)\n");
  }

  @Test
  void refusesWhatOnlyStrictModeSeesAndGoesOnToTheNextSource(@TempDir Path folder)
      throws IOException {
    byte[] sound =
        ArrowMessages.encodeStream(RecordBatch.builder(Samples.SCHEMA).addRow(1, "text").build());
    byte[] notUtf8 = new String(sound, ISO_8859_1).replace("text", "t\377xt").getBytes(ISO_8859_1);
    Path bad = Files.write(folder.resolve("bad"), notUtf8);
    Run.of("copy", bad, "-").succeeds();
    Run.of("cat", bad).failsWith("UTF-8");

    Run run = Run.fed(sound, "validate", bad, "-").failsWith(bad + ": malformed");

    assertThat(run.stderr()).contains("UTF-8", "sym");
    assertThat(run.stdout()).startsWith("-: valid");
  }
}
