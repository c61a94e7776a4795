package io.arrowflux.layout;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The values that indices refer to. Many batches share one. */
public final class Dictionary {
  private final Layout values;
  private final Object lineage;
  private volatile long byteSize = -1;
  private volatile @Nullable Object memo;
  private volatile @Nullable Object face;

  public Dictionary(Layout values) {
    this(values, values);
  }

  /**
   * Dictionaries that grew from one another share a {@code lineage}, so that the shorter is known
   * to start the longer without a look at their values.
   */
  public Dictionary(Layout values, Object lineage) {
    this.values = values;
    this.lineage = lineage;
  }

  /** Adds the dictionary columns within a layout to a list, but not those within their values. */
  public static void collect(Layout layout, List<DictionaryLayout> found) {
    if (layout instanceof DictionaryLayout encoded) {
      found.add(encoded);
    } else if (!layout.type.children().isEmpty()) {
      layout.children().forEach(child -> collect(child, found));
    }
  }

  /** What the dictionaries of some layouts take. One that several share counts once. */
  public static long bytesIn(List<Layout> layouts) {
    List<DictionaryLayout> found = new ArrayList<>(0);
    layouts.forEach(layout -> collect(layout, found));
    if (found.isEmpty()) {
      return 0;
    }
    IdentityHashMap<Object, Long> byLineage = new IdentityHashMap<>(found.size());
    found.forEach(
        each -> byLineage.merge(each.dictionary.lineage, each.dictionary.byteSize(), Math::max));
    return byLineage.values().stream().mapToLong(Long::longValue).sum();
  }

  public Layout values() {
    return values;
  }

  public Object lineage() {
    return lineage;
  }

  public int length() {
    return values.length;
  }

  /** With the dictionaries within its values. */
  public long byteSize() {
    long size = byteSize;
    if (size < 0) {
      // For views, use the buffers' sizes. An exact measure visits every view, and a dictionary may
      // grow with every batch.
      size =
          values instanceof ViewLayout views
              ? views.views.length() + views.bufferBytes
              : values.ownBytes() + bytesIn(List.of(values));
      byteSize = size;
    }
    return size;
  }

  /** What a kernel last worked out from the values, kept for the next batch that shares them. */
  public @Nullable Object memo() {
    return memo;
  }

  public void setMemo(Object worked) {
    memo = worked;
  }

  /**
   * The public column of the values. It is kept, since users tell dictionaries apart by identity.
   */
  public Object face(Supplier<Object> make) {
    Object known = face;
    if (known == null) {
      known = make.get();
      face = known;
    }
    return known;
  }

  public boolean sharesLineageWith(Dictionary other) {
    return lineage == other.lineage;
  }

  /** Whether it is known to be the other, without a look at their values. */
  public boolean isSameAs(Dictionary other) {
    return sharesLineageWith(other) && length() == other.length();
  }

  /** Whether indices into {@code other} mean the same in this dictionary. */
  public boolean startsWith(Dictionary other) {
    return other.length() <= length()
        && (sharesLineageWith(other) || values.slice(0, other.length()).equals(other.values));
  }
}
