package io.arrowflux.sql.dialect;

import java.util.Collection;
import java.util.List;

/** Finds how a database spells a name, since it folds the case of those that are not quoted. */
public final class Names {
  private Names() {}

  /**
   * The known name that differs from the given one only by case, if there is exactly one. Otherwise
   * the given name.
   */
  public static String spelling(String name, Collection<String> known) {
    List<String> alike = known.stream().filter(name::equalsIgnoreCase).distinct().toList();
    return alike.size() == 1 ? alike.get(0) : name;
  }
}
