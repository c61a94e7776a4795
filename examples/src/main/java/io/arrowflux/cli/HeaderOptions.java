package io.arrowflux.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The option {@code -H}. */
final class HeaderOptions {
  @Option(
      names = {"-H", "--header"},
      paramLabel = "'NAME: VALUE'",
      converter = Parser.class,
      description =
          "Send this header to SRC's server or, if that takes none, to DST's. May be repeated.")
  private List<Header> given = List.of();

  Request request() {
    return requestWith(given);
  }

  static Request requestWith(List<Header> given) {
    HttpHeaders headers = new DefaultHttpHeaders();
    given.forEach(header -> headers.add(header.name, header.value));
    return Request.of(headers);
  }

  record Header(String name, String value) {}

  /** A refusal does not quote the header, which is often a secret. */
  static final class Parser implements ITypeConverter<Header> {
    @Override
    public Header convert(String text) {
      int colon = text.indexOf(':');
      // Netty writes one byte for each character.
      String value = new String(text.substring(colon + 1).strip().getBytes(UTF_8), ISO_8859_1);
      var header = new Header(text.substring(0, Math.max(0, colon)), value);
      try {
        new DefaultHttpHeaders().add(header.name, header.value);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException("expected 'NAME: VALUE' on one line");
      }
      return header;
    }
  }
}
