package io.arrowflux.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the other side of a recipe, as the manual has it, where a variable says how. */
enum OtherSide {
  /** An interpreter with pyarrow and Polars. */
  PYTHON("python", "PYTHON"),

  /** A folder in which npm has installed apache-arrow. */
  JAVASCRIPT("js", "JS_PACKAGES");

  private final String language;
  private final String setting;

  OtherSide(String language, String variable) {
    this.language = language;
    setting = System.getenv(variable);
  }

  boolean isThere() {
    return setting != null;
  }

  /** Runs the block under a heading, with this port for 9000, and returns its stdout. */
  byte[] run(String heading, Path folder, int port) throws IOException, InterruptedException {
    Matcher block =
        Pattern.compile("(?s)## " + heading + ".*?```" + language + "\\R(.*?)```")
            .matcher(Files.readString(Path.of("../docs/recipes.md")));
    assertThat(block.find()).as(heading).isTrue();
    String script = block.group(1).replace("9000", "" + port);
    ProcessBuilder command =
        this == PYTHON
            ? new ProcessBuilder(setting, "-c", script).directory(folder.toFile())
            : new ProcessBuilder("node", "--input-type=module", "-e", script)
                .directory(Path.of(setting).toFile());
    Process process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    byte[] printed = process.getInputStream().readAllBytes();
    assertThat(process.waitFor()).isZero();
    return printed;
  }
}
