package io.arrowflux.transport.spring;

import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.transport.media.MediaTypes;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;

/** What one request accepts. Unlike Spring, it takes {@code q=0} for a refusal. */
record Negotiation(List<String> accept) {
  private static final MediaType FILE = MediaType.valueOf(MediaTypes.FILE);
  static final List<MediaType> ARROW = List.of(MediaType.valueOf(MediaTypes.STREAM), FILE);

  static Negotiation of(HttpHeaders request) {
    // Of the ways to a header's values, only this one links on both Spring 6 and 7.
    return new Negotiation(request.getValuesAsList(HttpHeaders.ACCEPT));
  }

  static boolean isArrow(@Nullable MediaType type) {
    return type != null && type.isPresentIn(ARROW);
  }

  static List<MediaType> withoutArrow(Collection<MediaType> types) {
    return types.stream().filter(type -> !isArrow(type)).toList();
  }

  /** The options, in the format that an Arrow type names. */
  static EncodeOptions inFormat(EncodeOptions options, @Nullable MediaType type) {
    return isArrow(type)
        ? options.withFormat(FILE.equalsTypeAndSubtype(type) ? Format.FILE : Format.STREAM)
        : options;
  }

  /** Whether a Vary header with these values has yet to name Accept. */
  static boolean lacksAccept(Collection<String> vary) {
    return vary.stream().noneMatch(names -> names.matches("(?i)(.*,)?\\s*(accept|\\*)\\s*(,.*)?"));
  }

  /** Whether Arrow is refused, or the format that this type names if it is Arrow's. */
  boolean refusesArrow(@Nullable MediaType type) {
    return MediaTypes.refuses(accept) || (type != null && isArrow(type) && refuses(type));
  }

  /**
   * The first of the offers among those that the client likes best. A wildcard never picks Arrow
   * over another.
   */
  Optional<MediaType> best(Collection<MediaType> offers) {
    List<MediaType> ranges;
    try {
      ranges = accept.isEmpty() ? List.of(MediaType.ALL) : MediaType.parseMediaTypes(accept);
    } catch (InvalidMediaTypeException e) {
      return Optional.empty(); // Spring has its own answer to such a request
    }
    return ranges.stream()
        .sorted(
            Comparator.comparingDouble((MediaType range) -> -range.getQualityValue())
                .thenComparing(MediaType::isWildcardType)
                .thenComparing(MediaType::isWildcardSubtype))
        .flatMap(
            range ->
                offers.stream()
                    .filter(range::isCompatibleWith)
                    .filter(
                        offer ->
                            range.isConcrete() || !isArrow(offer) || withoutArrow(offers).isEmpty())
                    .map(offer -> offer.isConcrete() ? offer : range.removeQualityValue()))
        .filter(type -> type.isConcrete() && !refuses(type))
        .findFirst();
  }

  /** The server's options with the client's compression, and its format unless that is settled. */
  EncodeOptions encoding(EncodeOptions own, @Nullable MediaType settled) {
    return inFormat(MediaTypes.negotiate(accept, own), settled);
  }

  private boolean refuses(MediaType type) {
    return MediaTypes.refuses(accept, type.getType() + "/" + type.getSubtype());
  }
}
