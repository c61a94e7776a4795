package io.arrowflux.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;

/** The {@code user:password} of a URL. */
record Login(String user, String password) {
  static Login parse(String text) {
    String[] parts = text.split(":", 2);
    return new Login(Url.unescape(parts[0]), parts.length == 1 ? "" : Url.unescape(parts[1]));
  }

  /** The value of the header for basic authentication. */
  String authorization() {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  @Override
  public String toString() {
    return "a login";
  }
}
