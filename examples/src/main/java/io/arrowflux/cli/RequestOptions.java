package io.arrowflux.cli;

import io.arrowflux.transport.ResumeOptions;
import io.arrowflux.transport.TransportOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of every command that has a SRC: what to tell its server. */
final class RequestOptions {
  @Mixin private final HeaderOptions headers = new HeaderOptions();
  @Mixin private final FormatOptions format = new FormatOptions();

  @Option(
      names = "--data",
      paramLabel = "TEXT|@FILE",
      description = "POST this to an HTTP SRC, and read the reply.")
  private @Nullable String data;

  @Option(
      names = "--retry",
      paramLabel = "N",
      converter = Numbers.Positive.class,
      description = "Resume a network SRC, and give up after N tries in a row that bring no row.")
  private @Nullable Integer tries;

  @Option(names = "--follow", description = "At the end of a recorded SRC, wait for more rows.")
  private boolean follow;

  @Option(
      names = "--peer-timeout",
      paramLabel = "SECONDS",
      converter = Numbers.Positive.class,
      description = "How long SRC's server may take to answer. Default: 60.")
  private @Nullable Integer peerTimeout;

  @Spec(Spec.Target.MIXEE)
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private CommandSpec command;

  private @Nullable ByteBuffer body;

  Location source(Location given) {
    if (follow) {
      if (!(given instanceof PathLocation folder) || Files.isRegularFile(folder.path())) {
        throw badUsage("--follow needs a recorded folder as SRC", given);
      }
      return new RecordingLocation(folder.path(), true);
    } else if (given instanceof PathLocation folder && Files.isDirectory(folder.path())) {
      return new RecordingLocation(folder.path(), false);
    }
    if (data != null && !(given instanceof UrlLocation server && server.isHttp())) {
      throw badUsage("--data needs an http(s) SRC", given);
    }
    if (tries != null && !(given instanceof UrlLocation || given instanceof FlightLocation)) {
      throw badUsage("--retry needs a network SRC", given);
    }
    if (data != null && body == null) { // the file may be a pipe
      body = ByteBuffer.wrap(bytesOf(data));
    }
    TransportOptions transport = TransportOptions.defaults();
    return format
        .applyTo(given)
        .asking(
            new Request(
                headers.request().headers(),
                body,
                tries == null
                    ? null
                    : ResumeOptions.defaults()
                        .withMaxTries(tries)
                        .withRetryListener(this::reportRetry),
                peerTimeout == null
                    ? transport
                    : transport.withPeerTimeout(Duration.ofSeconds(peerTimeout))));
  }

  boolean resumes() {
    return tries != null;
  }

  /** What a target gets of the headers: all if no other server does, and otherwise none. */
  Request forTarget(Location source, Location target) {
    return source.origin().isEmpty() || source.origin().equals(target.origin())
        ? headers.request()
        : Request.PLAIN;
  }

  private void reportRetry(Throwable failure) {
    ((Main) command.root().userObject())
        .shell.report("trying again after: " + Failures.describe(failure));
  }

  private ParameterException badUsage(String need, Location given) {
    return new ParameterException(command.commandLine(), need + ", not '" + given + "'");
  }

  private static byte[] bytesOf(String data) {
    try {
      return data.startsWith("@")
          ? Files.readAllBytes(Path.of(data.substring(1)))
          : data.getBytes(StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
