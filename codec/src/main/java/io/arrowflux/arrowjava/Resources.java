package io.arrowflux.arrowjava;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * What a reader depends on. The bridge closes these after the reader, last added first, and never
 * while a batch is being loaded. It does so also if opening fails half way.
 */
public final class Resources {
  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  Resources() {}

  /** Hands something over to be closed, and returns it. Call this only while opening. */
  public <R extends AutoCloseable> R add(R resource) {
    open.push(resource);
    return resource;
  }

  /** Closes all. Returns the first failure, with any others suppressed in it. */
  @Nullable Throwable closeAll() {
    Throwable first = null;
    while (!open.isEmpty()) {
      try {
        open.pop().close();
      } catch (Throwable e) {
        if (first == null) {
          first = e;
        } else if (!first.equals(e)) {
          first.addSuppressed(e);
        }
      }
    }
    return first;
  }
}
