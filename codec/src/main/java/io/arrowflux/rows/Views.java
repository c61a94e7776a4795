package io.arrowflux.rows;

import io.arrowflux.ArrowStream;
import io.arrowflux.rows.mapping.ClassBinding;
import io.arrowflux.rows.mapping.Cursor;
import io.arrowflux.rows.mapping.HeapAllowance;
import io.arrowflux.rows.mapping.View;
import java.util.ArrayList;
import java.util.List;
import reactor.core.publisher.Mono;

/**
 * Makes a {@link Rows} that follows a view of a class, in one direction, for the Spring
 * integration. Its types are not exported, so users cannot call it. Each call inspects the class
 * anew.
 *
 * @hidden
 */
@SuppressWarnings("exports")
public final class Views {
  private Views() {}

  /**
   * @throws IllegalArgumentException naming a property that cannot be mapped
   */
  public static <T> Rows<T> writing(Class<T> type, View view) {
    return new Rows<>(ClassBinding.writing(type, view, Rows::overridesOn));
  }

  /**
   * @throws IllegalArgumentException naming a property that cannot be mapped
   */
  public static <T> Rows<T> reading(Class<T> type, View view) {
    return new Rows<>(ClassBinding.reading(type, view, Rows::overridesOn));
  }

  /** All rows of a stream. It fails once they would take more than so many bytes as objects. */
  public static <T> Mono<List<T>> readAll(Rows<T> rows, ArrowStream stream, long heapBytes) {
    return Mono.defer(
        () -> {
          Cursor<T> cursor = new Cursor<>(rows.binding.readers(), new HeapAllowance(heapBytes));
          cursor.bind(stream.schema());
          return stream.batches().collect(ArrayList::new, cursor::readInto);
        });
  }
}
