package io.arrowflux.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One command, running on a thread of its own with a stand-in for its process. */
final class Run implements AutoCloseable {
  private static final long PATIENCE_SECONDS = 60;

  private final Output out = new Output();
  private final Output err = new Output();
  private final StopSignal stop = new StopSignal();
  private final CompletableFuture<Integer> exitCode;

  private Run(InputStream in, OutputStream stdout, boolean onTerminal, Object... args) {
    List<String> words = Stream.of(args).map(Object::toString).toList();
    var shell =
        new Shell(
            words,
            in,
            stdout == null ? out : stdout,
            new PrintStream(err, true, UTF_8),
            onTerminal,
            stop);
    exitCode =
        CompletableFuture.supplyAsync(() -> Main.run(shell), task -> new Thread(task).start());
  }

  static Run of(Object... args) {
    return fed(new byte[0], args);
  }

  static Run fed(byte[] stdin, Object... args) {
    return fed(new ByteArrayInputStream(stdin), args);
  }

  static Run fed(InputStream stdin, Object... args) {
    return new Run(stdin, null, false, args);
  }

  static Run onTerminal(byte[] stdin, Object... args) {
    return new Run(new ByteArrayInputStream(stdin), null, true, args);
  }

  static Run into(OutputStream stdout, byte[] stdin, Object... args) {
    return new Run(new ByteArrayInputStream(stdin), stdout, false, args);
  }

  int exitCode() {
    return exitCode.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
  }

  /** Waits for a success that left stderr empty. */
  Run succeeds() {
    assertThat(exitCode()).as(stderr()).isZero();
    assertThat(stderr()).isEmpty();
    return this;
  }

  /** Waits for a failure with a message of one line. */
  Run failsWith(String mention) {
    assertThat(exitCode()).as(stderr()).isEqualTo(1);
    assertThat(stderr()).startsWith("arrowflux: ").contains(mention).hasLineCount(1);
    return this;
  }

  byte[] bytes() {
    return out.toByteArray();
  }

  String stdout() {
    return out.toString(UTF_8);
  }

  String stderr() {
    return err.toString(UTF_8);
  }

  void awaitStdout(String text) {
    out.await(text);
  }

  void awaitStderr(String text) {
    err.await(text);
  }

  /** Waits until a server listens, and gives its HOST:PORT. */
  String address() {
    awaitStdout("\n");
    assertThat(stdout()).matches("listening on 127\\.0\\.0\\.1:\\d+\n");
    return stdout().substring("listening on ".length()).strip();
  }

  /** As Ctrl-C does. */
  void interrupt() {
    stop.commandEnded(); // exitCode does the waiting
    stop.raiseAndWait();
    exitCode();
  }

  @Override
  public void close() {
    interrupt();
  }

  private static final class Output extends ByteArrayOutputStream {
    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
      super.write(bytes, offset, length);
      notifyAll();
    }

    synchronized void await(String text) {
      long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
      try {
        while (!toString(UTF_8).contains(text) && deadline - System.nanoTime() > 0) {
          TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
      assertThat(toString(UTF_8)).contains(text);
    }
  }
}
