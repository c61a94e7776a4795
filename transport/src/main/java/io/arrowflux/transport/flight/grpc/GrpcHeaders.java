package io.arrowflux.transport.flight.grpc;

import io.arrowflux.error.ArrowException;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The headers that gRPC defines, and the forms of their values. */
public final class GrpcHeaders {
  public static final String CONTENT_TYPE = "application/grpc";
  public static final String STATUS = "grpc-status";
  public static final String MESSAGE = "grpc-message";
  public static final String TIMEOUT = "grpc-timeout";
  public static final String ENCODING = "grpc-encoding";
  static final String ACCEPT_ENCODING = "grpc-accept-encoding";

  /** Tells our server that the client takes messages of any size. */
  public static final String OUR_CLIENT = "arrowflux";

  public static final int MOST_REQUEST_BYTES = 32 << 10;

  /** What HTTP/2 counts for each header, besides its name and value. */
  private static final int BYTES_PER_HEADER = 32;

  /**
   * Escaping can triple a message's size. This limit keeps it under the 8 KB at which peers lose
   * the status.
   */
  private static final int MOST_MESSAGE_BYTES = 2_000;

  private static final Pattern TIMEOUT_FORM = Pattern.compile("([0-9]{1,8})([numSMH])");
  private static final String UNIT_LETTERS = "numSMH";
  private static final List<ChronoUnit> UNITS =
      List.of(
          ChronoUnit.NANOS,
          ChronoUnit.MICROS,
          ChronoUnit.MILLIS,
          ChronoUnit.SECONDS,
          ChronoUnit.MINUTES,
          ChronoUnit.HOURS);
  private static final long MOST_UNITS = 99_999_999;

  private GrpcHeaders() {}

  public static boolean isGrpc(HttpHeaders headers) {
    return headers.get(HttpHeaderNames.CONTENT_TYPE, "").matches("(?i)application/grpc([+;].*)?");
  }

  /** Whether messages that are flagged as compressed are ones that we can read. */
  public static boolean hasKnownEncoding(HttpHeaders headers) {
    return headers.get(ENCODING, "identity").matches("identity|gzip");
  }

  static String escape(String message) {
    byte[] bytes = message.getBytes(StandardCharsets.UTF_8);
    String cut =
        new String(bytes, 0, Math.min(bytes.length, MOST_MESSAGE_BYTES), StandardCharsets.UTF_8);
    return URLEncoder.encode(cut, StandardCharsets.UTF_8).replace("+", "%20");
  }

  public static String messageOf(HttpHeaders trailers) {
    String escaped = trailers.get(MESSAGE, "");
    try {
      return URLDecoder.decode(escaped.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException badEscape) {
      return escaped; // the specification asks never to fail here
    }
  }

  /** In the finest unit that eight digits allow, rounded up. */
  public static String format(Duration timeout) {
    for (int i = 0; i < UNITS.size(); i++) {
      Duration unit = UNITS.get(i).getDuration();
      if (timeout.compareTo(unit.multipliedBy(MOST_UNITS)) <= 0) {
        return "" + timeout.plus(unit).minusNanos(1).dividedBy(unit) + UNIT_LETTERS.charAt(i);
      }
    }
    return MOST_UNITS + "H";
  }

  public static @Nullable Duration timeoutOf(HttpHeaders headers) {
    String text = headers.get(TIMEOUT);
    if (text == null) {
      return null;
    }
    Matcher parts = TIMEOUT_FORM.matcher(text);
    if (!parts.matches()) {
      throw ArrowException.Kind.MALFORMED.because("%s is not a number and a unit", TIMEOUT);
    }
    return Duration.of(
        Long.parseLong(parts.group(1)), UNITS.get(UNIT_LETTERS.indexOf(parts.group(2))));
  }

  public static long sizeOf(HttpHeaders headers) {
    return headers.entries().stream()
        .mapToLong(
            header ->
                (long) BYTES_PER_HEADER + header.getKey().length() + header.getValue().length())
        .sum();
  }
}
