package io.arrowflux.transport.spring;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All the readers or writers of a configurer, looked up at first use, when it is complete. */
final class Neighbours<T> {
  private final Supplier<List<T>> lookup;
  private volatile @Nullable List<T> all;

  Neighbours(Supplier<List<T>> lookup) {
    this.lookup = lookup;
  }

  List<T> besides(T ours) {
    return all().stream().filter(codec -> codec.getClass() != ours.getClass()).toList();
  }

  /** The last registration holds, so that an application's own options beat the starter's. */
  boolean supersede(T ours) {
    List<T> codecs = all();
    return codecs.subList(codecs.indexOf(ours) + 1, codecs.size()).stream()
        .anyMatch(ours.getClass()::isInstance);
  }

  private List<T> all() {
    List<T> found = all;
    if (found == null) {
      found = lookup.get();
      all = found;
    }
    return found;
  }
}
