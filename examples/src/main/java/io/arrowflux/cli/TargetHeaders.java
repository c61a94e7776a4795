package io.arrowflux.cli;

import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;
import picocli.CommandLine.Option;

/** The option {@code --dst-header}. Headers are often credentials, so each goes to one server. */
final class TargetHeaders {
  @Option(
      names = "--dst-header",
      paramLabel = "'NAME: VALUE'",
      converter = HeaderOptions.Parser.class,
      description = "Send this header to DST's server. May be repeated.")
  private List<HeaderOptions.Header> given = List.of();

  /** The target, with these headers in place of any of the same name among the others. */
  Location target(Location target, Request others) {
    HttpHeaders own = HeaderOptions.requestWith(given).headers();
    HttpHeaders all = others.headers().copy();
    own.names().forEach(all::remove);
    return target.asking(Request.of(all.add(own)));
  }
}
