package io.arrowflux.transport.media;

import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says what a body is, and chooses what it should be. */
public final class MediaTypes {
  public static final String STREAM = "application/vnd.apache.arrow.stream";
  public static final String FILE = "application/vnd.apache.arrow.file";

  /** Up to the next comma that is not within quotes. */
  private static final Pattern RANGE = Pattern.compile("(?:[^,\"]++|\"[^\"]*+\")++");

  private static final Pattern QUALITY = Pattern.compile(";\\s*+q=([01](?:\\.\\d*+)?|\\.\\d++)");
  private static final Pattern CODECS = Pattern.compile(";\\s*+codecs=(\"[^\"]*+\"|[^;]*+)");

  private MediaTypes() {}

  /** The Content-Type of what these options write, and the Accept that asks for the same. */
  public static String of(EncodeOptions options) {
    String type = options.format() == Format.FILE ? FILE : STREAM;
    return options.compression() == Compression.NONE
        ? type
        : type + "; codecs=" + name(options.compression());
  }

  /**
   * The server's options, with the format that the client likes best and a codec that it lists. A
   * client that names no Arrow type gets the server's format, uncompressed.
   */
  public static EncodeOptions negotiate(List<String> acceptHeaders, EncodeOptions own) {
    return ranges(acceptHeaders)
        .filter(MediaTypes::asksForArrow)
        .max(Comparator.comparingDouble(MediaTypes::quality))
        .map(
            range ->
                own.withFormat(isOf(range, FILE) ? Format.FILE : Format.STREAM)
                    .withCompression(codec(range, own.compression())))
        .orElseGet(() -> own.withCompression(Compression.NONE));
  }

  /**
   * Whether the client wants no Arrow: it gives one format {@code q=0}, and does not ask for the
   * other by name. One that merely lists other types, as many do unasked, refuses nothing.
   */
  public static boolean refuses(List<String> acceptHeaders) {
    return (refuses(acceptHeaders, STREAM) || refuses(acceptHeaders, FILE))
        && ranges(acceptHeaders).noneMatch(MediaTypes::asksForArrow);
  }

  /** Whether the most specific ranges that match a type give it {@code q=0}. */
  public static boolean refuses(List<String> acceptHeaders, String type) {
    return Stream.of(type, type.split("/", 2)[0] + "/*", "*/*")
        .flatMap(
            pattern ->
                ranges(acceptHeaders)
                    .filter(range -> isOf(range, pattern))
                    .map(MediaTypes::quality)
                    .max(Double::compare)
                    .stream())
        .findFirst()
        .filter(quality -> quality == 0)
        .isPresent();
  }

  private static Stream<String> ranges(List<String> acceptHeaders) {
    return RANGE
        .matcher(String.join(",", acceptHeaders).toLowerCase(Locale.ROOT))
        .results()
        .map(range -> range.group().strip());
  }

  private static boolean asksForArrow(String range) {
    return (isOf(range, STREAM) || isOf(range, FILE)) && quality(range) > 0;
  }

  private static boolean isOf(String range, String type) {
    return range.split(";", 2)[0].strip().equals(type);
  }

  private static double quality(String range) {
    Matcher quality = QUALITY.matcher(range);
    return quality.find() ? Double.parseDouble(quality.group(1)) : 1;
  }

  private static Compression codec(String range, Compression preferred) {
    Matcher codecs = CODECS.matcher(range);
    List<Compression> listed =
        Stream.of((codecs.find() ? codecs.group(1) : "").split("[\",\\s]+"))
            .flatMap(
                name ->
                    Stream.of(Compression.LZ4, Compression.ZSTD)
                        .filter(codec -> name(codec).equals(name)))
            .filter(Compression::isAvailable)
            .toList();
    return listed.contains(preferred)
        ? preferred
        : listed.isEmpty() ? Compression.NONE : listed.get(0);
  }

  private static String name(Compression codec) {
    return codec.name().toLowerCase(Locale.ROOT);
  }
}
