package io.arrowflux.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatCommandTest {
  @Test
  void printsRowsBeforeTheInputEnds() throws IOException {
    Run cat;
    try (var feed = new PipedOutputStream()) {
      cat = Run.fed(new PipedInputStream(feed, 1 << 16), "cat", "-");
      feed.write(Samples.withoutEndMarker());
      feed.flush();
      cat.awaitStdout(Samples.JSON);
      feed.write(new byte[] {-1, -1, -1, -1, 0, 0, 0, 0});
    }
    assertThat(cat.succeeds().stdout()).isEqualTo(Samples.JSON);
  }

  @Test
  void stopsAtTheLimitWithoutWaitingForMore() throws IOException {
    try (var feed = new PipedOutputStream()) {
      Run cat =
          Run.fed(new PipedInputStream(feed, 1 << 16), "cat", "-", "--select", "sym", "--limit", 1);
      feed.write(Samples.withoutEndMarker());
      feed.flush();

      assertThat(cat.succeeds().stdout()).isEqualTo("{\"sym\":\"A\"}\n");
    }
  }

  @Test
  void printsTheSoundRowsBeforeAFault() {
    Run cat = Run.fed(Samples.broken(), "cat", "-").failsWith("Internal Server Error");

    assertThat(cat.stdout()).isEqualTo(Samples.JSON);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cat", "inspect"})
  void endsQuietlyOnAClosedPipe(String command) throws IOException {
    Pipe pipe = Pipe.open();
    pipe.source().close();

    try (OutputStream stdout = Channels.newOutputStream(pipe.sink())) {
      Run.into(stdout, Samples.stream(), command, "-").succeeds();
    }
  }

  @Test
  void reportsAFullDisk() {
    var full =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException("No space left on device");
          }
        };

    Run.into(full, Samples.stream(), "cat", "-").failsWith("arrowflux: No space left on device");
  }
}
