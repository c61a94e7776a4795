package io.arrowflux.cli;

import io.arrowflux.error.internal.Printable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Help.Ansi;

/**
 * What a command sees of its process, so that tests can stand in for it. Unlike {@code System.out},
 * {@code out} throws when a write fails.
 */
record Shell(
    List<String> arguments,
    InputStream in,
    OutputStream out,
    PrintStream err,
    boolean errIsTerminal,
    StopSignal stop) {
  static Shell ofProcess(List<String> arguments, StopSignal stop) {
    return new Shell(
        arguments,
        System.in,
        new FileOutputStream(FileDescriptor.out),
        System.err,
        isStderrATerminal(),
        stop);
  }

  /** Prints one line to stdout, with whatever a terminal would act on escaped. */
  void print(String line) {
    try {
      out.write((Printable.of(line) + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void report(Throwable error) {
    report(Failures.describe(error));
  }

  void report(String message) {
    err.println("arrowflux: " + Printable.of(Passwords.hide(message, arguments)));
  }

  /** The JDK's console tells only of stdin and stdout, which are often pipes here. */
  private static boolean isStderrATerminal() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/2"))
          .toString()
          .matches("/dev/(pts/|tty).*");
    } catch (IOException notLinux) {
      return Ansi.AUTO.enabled();
    }
  }
}
