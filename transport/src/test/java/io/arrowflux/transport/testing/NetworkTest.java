package io.arrowflux.transport.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.TransportOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;

/** Closes what a test has opened, and fails it if a buffer has leaked or an event loop blocked. */
@Timeout(120)
public abstract class NetworkTest {
  /** What servers with {@link #options} have reported. */
  protected final Mailbox<Throwable> errors = new Mailbox<>();

  protected final Mailbox<Outcome> outcomes = new Mailbox<>();
  protected final TransportOptions options =
      TransportOptions.defaults().withErrorHandler((peer, error) -> errors.add(error));

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @BeforeAll
  static void watch() {
    Watchdog.install();
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
    assertThat(Watchdog.takeFindings()).isEmpty();
  }

  @AfterAll
  static void nothingLeaked() {
    Watchdog.lookForLeaks();
    assertThat(Watchdog.takeFindings()).isEmpty();
  }

  protected <T extends AutoCloseable> T closing(T resource) {
    opened.push(resource);
    return resource;
  }

  /** Binds a server, and returns its port. */
  protected int start(ArrowServer server) {
    return closing(server.bindNow()).port();
  }

  protected Socket connect(int port) throws IOException {
    Socket socket = closing(new Socket(InetAddress.getLoopbackAddress(), port));
    socket.setSoTimeout((int) Batches.PATIENCE.toMillis());
    return socket;
  }

  protected static void assertKind(Throwable error, TransportException.Kind kind) {
    assertThat(error)
        .isInstanceOfSatisfying(
            TransportException.class, e -> assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind));
  }

  protected static void assertKind(Throwable error, ArrowException.Kind kind) {
    assertThat(error)
        .isInstanceOfSatisfying(
            ArrowException.class, e -> assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind));
  }
}
