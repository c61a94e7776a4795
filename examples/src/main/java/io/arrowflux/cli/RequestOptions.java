package io.arrowflux.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of every command that has a SRC: what to tell its server. */
final class RequestOptions {
  @Mixin private final HeaderOptions headers = new HeaderOptions();

  @Option(
      names = "--data",
      paramLabel = "TEXT|@FILE",
      description = "POST this to an HTTP SRC, and read the reply.")
  private @Nullable String data;

  @Spec(Spec.Target.MIXEE)
  @SuppressWarnings("NullAway.Init") // picocli sets it
  private CommandSpec command;

  private @Nullable ByteBuffer body;

  Location source(Location given) {
    if (data == null) {
      return given.asking(headers.request());
    }
    if (!(given instanceof UrlLocation server && server.isHttp())) {
      throw new ParameterException(
          command.commandLine(), "--data needs an http(s) SRC, not '" + given + "'");
    }
    if (body == null) { // the file may be a pipe
      body = ByteBuffer.wrap(bytesOf(data));
    }
    return given.asking(new Request(headers.request().headers(), body));
  }

  /** What a target gets of the headers: all if no other server does, and otherwise none. */
  Request forTarget(Location source, Location target) {
    return source.origin().isEmpty() || source.origin().equals(target.origin())
        ? headers.request()
        : Request.PLAIN;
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
