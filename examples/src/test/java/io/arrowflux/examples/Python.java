package io.arrowflux.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs the other side of a recipe, as the manual has it. The variable PYTHON has pyarrow and
 * Polars.
 */
final class Python {
  private Python() {}

  static boolean isThere() {
    return System.getenv("PYTHON") != null;
  }

  /**
   * Runs the block under a heading in a folder, with this port for 9000, and returns its stdout.
   */
  static byte[] run(String heading, Path folder, int port)
      throws IOException, InterruptedException {
    Matcher block =
        Pattern.compile("(?s)## " + heading + ".*?```python\\R(.*?)```")
            .matcher(Files.readString(Path.of("../docs/recipes.md")));
    assertThat(block.find()).as(heading).isTrue();
    Process python =
        new ProcessBuilder(System.getenv("PYTHON"), "-c", block.group(1).replace("9000", "" + port))
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    byte[] printed = python.getInputStream().readAllBytes();
    assertThat(python.waitFor()).isZero();
    return printed;
  }
}
