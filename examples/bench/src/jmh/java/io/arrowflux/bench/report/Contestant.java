package io.arrowflux.bench.report;

import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A side's process, which measures only when it is told to. Before each iteration it connects, and
 * waits until that connection is closed.
 */
final class Contestant implements AutoCloseable {
  private static final int POLL_MILLIS = 100;

  private final Side side;
  private final Bench bench;
  private final Path json;
  private final ServerSocket turns = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final Process process;
  private Socket waiting = new Socket();

  /** Returns once the process has warmed up. */
  Contestant(Side side, Bench bench, String name) throws IOException {
    this.side = side;
    this.bench = bench;
    json = bench.folder.resolve(name + ".json");
    Files.deleteIfExists(json);
    turns.setSoTimeout(POLL_MILLIS);
    process = bench.start(side.command(bench, turns.getLocalPort(), json));
    takeTurn();
  }

  /** Lets it run until it waits again, or has ended. */
  void takeTurn() throws IOException {
    waiting.close();
    while (process.isAlive()) {
      try {
        waiting = turns.accept();
        return;
      } catch (SocketTimeoutException stillAtWork) {
        // Look again whether it is alive.
      }
    }
  }

  Side.Result result() throws IOException, InterruptedException {
    bench.await(process);
    return side.resultOf(new JsonMapper().readTree(json.toFile()));
  }

  @Override
  public void close() throws IOException {
    process.destroy();
    waiting.close();
    turns.close();
  }
}
