package io.arrowflux.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code record}, {@code --follow}, {@code --resumable} and {@code --retry}. */
class ResumeCommandsTest {
  @TempDir Path folder;

  @Test
  void aRecordingIsASource() {
    Run.fed(Samples.stream(), "record", "-", folder, "--rows-per-file", 2).succeeds();
    Run.fed(Samples.stream(), "record", "-", folder).succeeds();

    assertThat(Run.of("cat", folder).succeeds().stdout()).isEqualTo(Samples.JSON + Samples.JSON);
    assertThat(Run.of("cat", folder, "--follow", "--limit", 3).succeeds().stdout())
        .isEqualTo(Samples.JSON);
    assertThat(folder.toFile().list()).filteredOn(name -> name.endsWith(".arrows")).hasSize(3);
  }

  @ParameterizedTest
  @EnumSource
  void aRecordingWithRetriesGoesOnWhereItStopped(Protocol protocol) throws IOException {
    Path file = Files.write(folder.resolve("rows"), Samples.stream());
    Path recording = folder.resolve("recording");
    try (Run server =
        Run.of(
            "serve",
            file,
            "--port",
            0,
            "--protocol",
            protocol,
            "--resumable",
            "--token",
            "sesame")) {
      String url =
          protocol == Protocol.FLIGHT
              ? "grpc://" + server.address() + "/rows"
              : protocol.name() + "://:sesame@" + server.address();
      String token = "authorization: Bearer sesame";

      assertThat(Run.of("copy", url, "-", "--retry", 2, "-H", token).succeeds().bytes())
          .isEqualTo(Samples.stream());
      Run.of("record", url, recording, "--retry", 2, "-H", token).succeeds();
      Run.of("record", url, recording, "--retry", 2, "-H", token).succeeds();
      assertThat(Run.of("cat", recording).succeeds().stdout()).isEqualTo(Samples.JSON);

      Files.write(file, Samples.stream());
      Run.of("record", url, recording, "--retry", 2, "-H", token).failsWith("gone");
    }
  }

  @Test
  void aRecordingIsCopiedOnceAndNeverIntoItself() {
    Path first = folder.resolve("first");
    Path second = folder.resolve("second");
    Run.fed(Samples.stream(), "record", "-", first).succeeds();

    Run.of("record", first, second, "--retry", 2).succeeds();
    Run.of("record", first, second, "--retry", 2).succeeds();
    Run.of("record", first, second).failsWith("follows a resumable source");

    assertThat(Run.of("cat", second).succeeds().stdout()).isEqualTo(Samples.JSON);
    assertThat(Run.of("record", first, first).exitCode()).isEqualTo(2);
  }
}
