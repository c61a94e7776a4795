package io.arrowflux.transport.spring;

import io.arrowflux.rows.Rows;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.media.MediaTypes;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpRequest;

/** What the reader and the writer agree on. */
final class Bodies {
  static final String PROTOCOL = "webflux";
  static final MediaType FILE = MediaType.valueOf(MediaTypes.FILE);
  static final List<MediaType> MEDIA_TYPES = List.of(MediaType.valueOf(MediaTypes.STREAM), FILE);

  private Bodies() {}

  static boolean isArrow(@Nullable MediaType type) {
    return type != null && MEDIA_TYPES.stream().anyMatch(type::equalsTypeAndSubtype);
  }

  static boolean isRecord(ResolvableType element) {
    return element.toClass().isRecord();
  }

  @SuppressWarnings("unchecked") // Spring's elements are of the type that it names
  static Rows<Record> rows(ResolvableType element) {
    return Rows.of((Class<Record>) element.toClass());
  }

  static Peer peer(@Nullable ServerHttpRequest request) {
    return new Peer(PROTOCOL, request == null ? null : request.getRemoteAddress());
  }
}
