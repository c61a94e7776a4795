package io.arrowflux.transport.testing;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Stands between a test's client and its server, and cuts the connection after so many bytes. */
public final class Relay implements Closeable {
  /** Where and how to cut. */
  public record Cut(boolean towardsServer, int afterBytes, boolean reset) {}

  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

  /** Relays one connection. */
  public Relay(int serverPort, Cut cut) throws IOException {
    inBackground(
        () -> {
          try (Socket client = listener.accept();
              var server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            Socket from = cut.towardsServer ? client : server;
            Socket to = cut.towardsServer ? server : client;
            Thread back = inBackground(() -> copy(to, from, Integer.MAX_VALUE));
            if (copy(from, to, cut.afterBytes)) {
              back.join();
            } else if (cut.reset) {
              to.setSoLinger(true, 0);
              from.setSoLinger(true, 0);
            } else {
              from.setSoLinger(true, 0); // a FIN this way would be a lie about what was delivered
            }
          }
        });
  }

  public int port() {
    return listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  /** Returns whether the input ended within the limit. A reset is passed on as one. */
  private static boolean copy(Socket from, Socket to, int limit) throws IOException {
    byte[] buffer = new byte[8192];
    to.setTcpNoDelay(true);
    try {
      for (int left = limit; left > 0; ) {
        int count = from.getInputStream().read(buffer, 0, Math.min(left, buffer.length));
        if (count < 0) {
          to.shutdownOutput();
          return true;
        }
        to.getOutputStream().write(buffer, 0, count);
        left -= count;
      }
      return false;
    } catch (IOException e) {
      try (to) {
        to.setSoLinger(true, 0);
      }
      throw e;
    }
  }

  /** Work on sockets, whose failure the other end of the test gets to see. */
  public interface SocketWork {
    void run() throws IOException, InterruptedException;
  }

  public static Thread inBackground(SocketWork work) {
    var thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException | InterruptedException expected) {
                // The test has cut or closed the connection.
              }
            });
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
