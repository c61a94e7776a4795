package io.arrowflux.rows;

import io.arrowflux.ArrowStream;
import io.arrowflux.pipeline.RowEmitter;
import io.arrowflux.rows.mapping.ClassBinding;
import io.arrowflux.rows.mapping.Cursor;
import io.arrowflux.rows.mapping.HeapAllowance;
import io.arrowflux.rows.mapping.View;
import java.util.ArrayList;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Makes a {@link Rows} that follows a view of a class, in one direction, for the Spring
 * integration. Its types are not exported, so users cannot call it. Each call inspects the class
 * anew.
 *
 * @hidden
 */
@SuppressWarnings({"exports", "InvalidBlockTag"}) // javadoc does take @hidden on a class
public final class Views {
  private Views() {}

  /** Throws an {@link IllegalArgumentException} that names a property which cannot be mapped. */
  public static <T> Rows<T> writing(Class<T> type, View view) {
    return new Rows<>(ClassBinding.writing(type, view, Rows::overridesOn));
  }

  /** Throws an {@link IllegalArgumentException} that names a property which cannot be mapped. */
  public static <T> Rows<T> reading(Class<T> type, View view) {
    return new Rows<>(ClassBinding.reading(type, view, Rows::overridesOn));
  }

  /** The rows of a stream one by one, each of which must be within the allowance. */
  public static <T> Flux<T> readEach(Rows<T> rows, ArrowStream stream, HeapAllowance allowance) {
    return Flux.defer(
        () -> {
          Cursor<T> cursor = cursor(rows, stream, allowance);
          return RowEmitter.emit(stream.batches(), () -> cursor::over);
        });
  }

  /** All rows of a stream, which together must be within the allowance. */
  public static <T> Mono<List<T>> readAll(
      Rows<T> rows, ArrowStream stream, HeapAllowance allowance) {
    return Mono.defer(
        () -> stream.batches().collect(ArrayList::new, cursor(rows, stream, allowance)::readInto));
  }

  private static <T> Cursor<T> cursor(Rows<T> rows, ArrowStream stream, HeapAllowance allowance) {
    Cursor<T> cursor = new Cursor<>(rows.binding.readers(), allowance);
    cursor.bind(stream.schema());
    return cursor;
  }
}
