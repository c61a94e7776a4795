package io.arrowflux.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowMessages;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The built jar as a process of its own, away from the checkout and with no JVM flag. */
class JarIT {
  private static final Path JAR = Path.of("target", "arrowflux.jar").toAbsolutePath();

  @TempDir Path folder;
  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void endProcesses() {
    started.forEach(Process::destroyForcibly);
  }

  @Test
  void demoRunsWithoutNoise() throws Exception {
    Process demo = start("demo");

    assertSucceedsQuietly(demo);
    assertThat(demo.getInputStream())
        .asString(StandardCharsets.UTF_8)
        .hasLineCount(6)
        .contains("resumed at row", "totals match");
  }

  @Test
  void catOfACompressedFileEndsQuietlyWhenItsReaderLeaves() throws Exception {
    var zstd = EncodeOptions.defaults().withCompression(Compression.ZSTD);
    Files.write(folder.resolve("large"), ArrowMessages.encodeStream(Samples.large(), zstd));
    Process cat = start("cat", "large");

    try (var rows = cat.inputReader()) {
      assertThat(rows.readLine()).isEqualTo("{\"id\":0,\"sym\":\"symbol 0\"}");
    }

    assertSucceedsQuietly(cat);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void copyToDevStdoutAppendsWhereTheShellDoes() throws Exception {
    Files.write(folder.resolve("in"), Samples.stream());
    Path log = Files.write(folder.resolve("log"), Samples.stream());

    assertSucceedsQuietly(start(Redirect.appendTo(log.toFile()), "copy", "in", "/dev/stdout"));

    assertThat(Run.of("cat", log).succeeds().stdout()).isEqualTo(Samples.JSON.repeat(2));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void terminatedCopyLeavesNoFile() throws Exception {
    Path targets = Files.createDirectory(folder.resolve("targets"));
    try (WatchService changes = targets.getFileSystem().newWatchService()) {
      targets.register(changes, StandardWatchEventKinds.ENTRY_CREATE);
      Process copy = start("copy", "-", "targets/out");
      copy.getOutputStream().write(Samples.withoutEndMarker());
      copy.getOutputStream().flush();
      assertThat(changes.poll(2, TimeUnit.MINUTES)).isNotNull();

      copy.toHandle().destroy(); // unlike Process.destroy, this leaves stdin open

      assertThat(copy.waitFor(2, TimeUnit.MINUTES)).isTrue();
    }
    assertThat(targets).isEmptyDirectory();
  }

  @Test
  void holdsNoOptionalLibrary() throws IOException {
    try (var jar = new JarFile(JAR.toFile())) {
      assertThat(jar.stream().map(entry -> entry.getName()))
          .noneMatch(
              name ->
                  name.matches(
                      "(org/apache/(kafka|arrow)|io/r2dbc|org/h2|org/springframework)/.+"));
    }
  }

  private Process start(String... args) throws IOException {
    return start(Redirect.PIPE, args);
  }

  private Process start(Redirect stdout, String... args) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var builder =
        new ProcessBuilder(
            Stream.concat(Stream.of(java, "-jar", JAR.toString()), Stream.of(args)).toList());
    // The JVM would announce these on stderr.
    builder
        .environment()
        .keySet()
        .removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    Process process =
        builder
            .redirectOutput(stdout)
            .directory(folder.toFile())
            .redirectError(folder.resolve("stderr").toFile())
            .start();
    started.add(process);
    return process;
  }

  private void assertSucceedsQuietly(Process process) throws InterruptedException {
    assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
    assertThat(folder.resolve("stderr")).content().isEmpty();
    assertThat(process.exitValue()).isZero();
  }
}
