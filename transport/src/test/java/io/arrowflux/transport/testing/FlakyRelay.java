package io.arrowflux.transport.testing;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Stands between clients and a server. It cuts each connection at a random byte, or goes silent.
 */
public final class FlakyRelay implements Closeable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicInteger cuts = new AtomicInteger();
  private volatile boolean frozen;

  /** Passes on everything. */
  public FlakyRelay(int serverPort) throws IOException {
    this(serverPort, null, 0, 0);
  }

  /** Each direction of a connection is cut after up to so many bytes. */
  public FlakyRelay(int serverPort, Random random, int mostUp, int mostDown) throws IOException {
    Relay.inBackground(
        () -> {
          while (true) {
            Socket client = listener.accept();
            var server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
            sockets.addAll(List.of(client, server));
            long up = random == null ? Long.MAX_VALUE : random.nextInt(mostUp);
            long down = random == null ? Long.MAX_VALUE : random.nextInt(mostDown);
            boolean reset = random != null && random.nextBoolean();
            Relay.inBackground(() -> copy(client, server, up, reset));
            Relay.inBackground(() -> copy(server, client, down, reset));
          }
        });
  }

  public int port() {
    return listener.getLocalPort();
  }

  public int cuts() {
    return cuts.get();
  }

  /** From now on it drops all bytes and closes nothing, as a broken network does. */
  public void freeze() {
    frozen = true;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private void copy(Socket from, Socket to, long limit, boolean reset) throws IOException {
    byte[] buffer = new byte[8192];
    try {
      to.setTcpNoDelay(true);
      for (long left = limit; left > 0; ) {
        int count = from.getInputStream().read(buffer, 0, (int) Math.min(left, buffer.length));
        if (frozen && count < 0) {
          return;
        } else if (count < 0) {
          to.shutdownOutput();
          return;
        } else if (!frozen) {
          to.getOutputStream().write(buffer, 0, count);
        }
        left -= count;
      }
      cuts.incrementAndGet();
      to.setSoLinger(reset, 0);
    } catch (IOException e) {
      if (frozen) {
        return;
      }
    }
    from.close();
    to.close();
  }
}
