package io.arrowflux.compute;

import io.arrowflux.layout.Layout;
import io.arrowflux.memory.BytesBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/** Divides rows by their keys, keeping their order within each part. */
public final class Split {
  private Split() {}

  /**
   * The rows of each key, under its {@link KeyBytes}, in the order in which the keys first appear.
   */
  public static Map<String, int[]> byKey(List<Layout> keys) {
    Groups groups = groups(keys);
    Map<String, int[]> parts = new LinkedHashMap<>();
    for (int[] rows : groups.rows()) {
      parts.put(KeyBytes.text(keys, rows[0]), rows);
    }
    return parts;
  }

  /** The rows of each part that has any. Only distinct keys are hashed. */
  public static Map<Integer, int[]> byHash(List<Layout> keys, int count) {
    if (count < 1) {
      throw new IllegalArgumentException("cannot make " + count + " partitions");
    }
    Groups groups = groups(keys);
    long[] partOfGroup = new long[groups.count()];
    var hash = new CRC32();
    var key = new BytesBuilder();
    for (int group = 0; group < partOfGroup.length; group++) {
      key.truncate(0);
      for (Layout column : keys) {
        KeyBytes.append(column, groups.firstRows()[group], key);
      }
      hash.reset();
      hash.update(key.snapshot().array(), 0, key.length());
      partOfGroup[group] = hash.getValue() % count;
    }
    Map<Integer, int[]> parts = new LinkedHashMap<>();
    for (int[] rows : groups.merged(Group.ofLongs(partOfGroup, null)).rows()) {
      parts.put((int) partOfGroup[groups.ids()[rows[0]]], rows);
    }
    return parts;
  }

  private static Groups groups(List<Layout> keys) {
    if (keys.isEmpty()) {
      throw new IllegalArgumentException("name at least one key column");
    }
    return Group.byValue(keys);
  }
}
