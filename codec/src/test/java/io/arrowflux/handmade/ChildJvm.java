package io.arrowflux.handmade;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a main class in a JVM of its own, for tests of a small heap or a missing library. */
public final class ChildJvm {
  private ChildJvm() {}

  /** Asserts that it succeeded, and returns what it printed. */
  public static List<String> run(
      Path scratch, String heap, Predicate<String> keepJar, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // Unlike G1 before JDK 21, it moves large arrays, so that only what is alive decides.
    command.add("-XX:+UseSerialGC");
    command.add("--enable-native-access=ALL-UNNAMED"); // or JDK 25 prints a warning
    command.addAll(List.of("-Xmx" + heap, "-XX:+ExitOnOutOfMemoryError", main.getName()));
    command.addAll(List.of(arguments));
    Path output = Files.createTempFile(scratch, "child", ".log");
    var builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    builder
        .environment()
        .put(
            "CLASSPATH",
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(keepJar)
                .collect(Collectors.joining(File.pathSeparator)));
    Process child = builder.start();
    try {
      boolean ended = child.waitFor(5, TimeUnit.MINUTES);
      List<String> lines = Files.readAllLines(output, StandardCharsets.ISO_8859_1);
      assertThat(ended && child.exitValue() == 0).as("%s", String.join("\n", lines)).isTrue();
      return lines;
    } finally {
      child.destroyForcibly();
    }
  }
}
