package io.arrowflux.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.column.RecordBatch;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EchoCommandTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void answersWithCopysOptions(boolean halfClose) throws IOException {
    try (Run echo =
        Run.of(
            "echo",
            "--port",
            0,
            "--select",
            "sym",
            "--rows",
            3,
            "--format",
            "file",
            "--chunk-size",
            5)) {
      byte[] reply = exchange(echo, Samples.stream(), halfClose);

      assertThat(reply).asString().startsWith("ARROW1");
      assertThat(Samples.decode(reply))
          .containsExactly(RecordBatch.concat(Samples.BATCHES).select("sym"));
    }
  }

  @Test
  void badPeerCostsOnlyItsOwnConnection() throws IOException {
    try (Run echo = Run.of("echo", "--port", 0)) {
      byte[] reply = exchange(echo, Samples.broken(), true);

      assertThatThrownBy(() -> Samples.decode(reply)).hasMessageStartingWith("truncated");
      echo.awaitStderr("Internal Server Error");
      assertThat(exchange(echo, Samples.stream(), true)).isEqualTo(Samples.stream());
    }
  }

  @Test
  void readsAreCutWithoutWaitingToFillTheLastChunk() {
    var channel = new EmbeddedChannel(new ChunkCutter(7));

    channel.writeInbound(Unpooled.wrappedBuffer(new byte[17]));

    assertThat(channel.inboundMessages())
        .extracting(chunk -> ((ByteBuf) chunk).readableBytes())
        .containsExactly(7, 7, 3);
    channel.finishAndReleaseAll();
  }

  private static byte[] exchange(Run echo, byte[] request, boolean halfClose) throws IOException {
    URI server = URI.create("tcp://" + echo.address());
    try (var socket = new Socket(server.getHost(), server.getPort())) {
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write(request);
      if (halfClose) {
        socket.shutdownOutput();
      }
      return socket.getInputStream().readAllBytes();
    }
  }
}
