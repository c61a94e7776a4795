package io.arrowflux.rows.internal;

import io.arrowflux.ArrowStream;
import io.arrowflux.rows.Rows;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Makes a {@link Rows} that follows a {@link View}, in one direction. Each call inspects the class
 * anew, so keep the result.
 */
public final class Views {
  private static volatile @Nullable Factory factory;

  /** What {@link Rows} lends this package, so that it need not be public there. */
  public interface Factory {
    /** See {@link Views#writing} and {@link Views#reading}. */
    <T> Rows<T> following(Class<T> type, View view, boolean writing);

    /** See {@link Views#readAll}. */
    <T> Mono<List<T>> readAll(Rows<T> rows, ArrowStream stream, long heapBytes);
  }

  private Views() {}

  /**
   * A mapping that writes the view's properties, and cannot read.
   *
   * @throws IllegalArgumentException naming a property that cannot be mapped
   */
  public static <T> Rows<T> writing(Class<T> type, View view) {
    return factory().following(type, view, true);
  }

  /**
   * A mapping that reads the view's properties, and cannot write.
   *
   * @throws IllegalArgumentException naming a property that cannot be mapped
   */
  public static <T> Rows<T> reading(Class<T> type, View view) {
    return factory().following(type, view, false);
  }

  /** All rows of a stream. It fails once they would take more than so many bytes as objects. */
  public static <T> Mono<List<T>> readAll(Rows<T> rows, ArrowStream stream, long heapBytes) {
    return factory().readAll(rows, stream, heapBytes);
  }

  /** Called by {@link Rows} as it is initialised. */
  public static void install(Factory rows) {
    factory = rows;
  }

  private static Factory factory() {
    try {
      MethodHandles.lookup().ensureInitialized(Rows.class);
    } catch (IllegalAccessException e) {
      throw new LinkageError("Rows is public", e);
    }
    return Objects.requireNonNull(factory);
  }
}
