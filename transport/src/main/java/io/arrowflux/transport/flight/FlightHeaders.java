package io.arrowflux.transport.flight;

import io.netty.handler.codec.http.HttpHeaders;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The headers or the trailers of a call, without those that gRPC itself needs. Names ignore case
 * and may repeat. One that ends in {@code -bin} holds bytes, and any other holds ASCII. Immutable.
 */
public final class FlightHeaders {
  /** No headers. */
  public static final FlightHeaders EMPTY = new FlightHeaders(List.of());

  private static final String BINARY = "-bin";
  private static final Pattern NAME = Pattern.compile("[0-9a-z_.-]+");
  private static final Pattern VALUE = Pattern.compile("[ -~]*");
  private static final Pattern RESERVED =
      Pattern.compile(
          "grpc-(?!.*-bin$).*|x-http2-.*|content-(type|length)|te|host|connection|transfer-encoding");

  private final List<Map.Entry<String, String>> entries;

  private FlightHeaders(List<Map.Entry<String, String>> entries) {
    this.entries = entries;
  }

  /**
   * These and one more.
   *
   * @throws IllegalArgumentException if gRPC cannot carry it, or needs the name for itself
   */
  public FlightHeaders with(String name, String value) {
    String key = keyOf(name);
    if (!NAME.matcher(key).matches() || isReserved(key)) {
      throw new IllegalArgumentException("a Flight call cannot have a header named " + name);
    }
    if (!VALUE.matcher(value).matches()) {
      throw new IllegalArgumentException(
          "the header " + name + " is not printable ASCII; bytes need a name that ends in -bin");
    }
    var more = new ArrayList<>(entries);
    more.add(Map.entry(key, value.strip()));
    return new FlightHeaders(more);
  }

  /** Returns a copy with one more binary header, whose name must end in {@code -bin}. */
  public FlightHeaders with(String name, Payload value) {
    if (!keyOf(name).endsWith(BINARY)) {
      throw new IllegalArgumentException("a header of bytes must end in -bin, unlike " + name);
    }
    return with(name, Base64.getEncoder().withoutPadding().encodeToString(value.toByteArray()));
  }

  /** The names, in lower case. */
  public Set<String> names() {
    var names = new LinkedHashSet<String>();
    entries.forEach(entry -> names.add(entry.getKey()));
    return Collections.unmodifiableSet(names);
  }

  /** The first value with this name. */
  public Optional<String> get(String name) {
    return all(name).stream().findFirst();
  }

  /** Every value with this name. */
  public List<String> all(String name) {
    String key = keyOf(name);
    return entries.stream()
        .filter(entry -> entry.getKey().equals(key))
        .map(Map.Entry::getValue)
        .toList();
  }

  /**
   * The first value of a name that ends in {@code -bin}.
   *
   * @throws IllegalArgumentException if the peer did not send it as base64
   */
  public Optional<Payload> bytes(String name) {
    // A proxy may join repeated headers with commas.
    return get(name).map(all -> Payload.of(Base64.getDecoder().decode(all.split(",", 2)[0])));
  }

  /** Only the names, since values may be secrets. */
  @Override
  public String toString() {
    return "headers " + names();
  }

  static FlightHeaders of(HttpHeaders headers) {
    List<Map.Entry<String, String>> entries = new ArrayList<>();
    for (Map.Entry<String, String> header : headers) {
      String key = keyOf(header.getKey());
      if (!isReserved(key)) {
        entries.add(Map.entry(key, header.getValue()));
      }
    }
    return new FlightHeaders(entries);
  }

  static boolean isReserved(String name) {
    return RESERVED.matcher(keyOf(name)).matches();
  }

  /** These with one value for a name, in place of any that it had. */
  FlightHeaders replacing(String name, String value) {
    return without(name).with(name, value);
  }

  FlightHeaders without(String name) {
    return new FlightHeaders(
        entries.stream().filter(entry -> !entry.getKey().equals(name)).toList());
  }

  FlightHeaders and(FlightHeaders others) {
    var both = new ArrayList<>(entries);
    both.addAll(others.entries);
    return new FlightHeaders(both);
  }

  void addTo(HttpHeaders headers) {
    entries.forEach(entry -> headers.add(entry.getKey(), entry.getValue()));
  }

  private static String keyOf(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
