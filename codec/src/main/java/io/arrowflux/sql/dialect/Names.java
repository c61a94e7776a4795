package io.arrowflux.sql.dialect;

import java.util.Collection;
import java.util.List;

/** Finds how a database spells a name, since it folds the case of those that are not quoted. */
public final class Names {
  private Names() {}

  /** The only known name that differs from this one by case alone, or else this one. */
  public static String spelling(String name, Collection<String> known) {
    List<String> alike = known.stream().filter(name::equalsIgnoreCase).distinct().toList();
    return alike.size() == 1 ? alike.get(0) : name;
  }
}
