package io.arrowflux.rows.mapping;

import io.arrowflux.error.ArrowException;
import io.arrowflux.rows.reflect.KotlinClass;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.List;

/** The properties of a class that are written, or that are read, with a slot for each. */
record RecordShape(Class<?> type, List<Slot> slots, List<View.Property> properties, View view) {
  /** Which property a column is for, where it lies in some schema, and what it is there. */
  record Match(int property, int position, Field field) {}

  List<Field> fields() {
    return slots.stream().map(Slot::field).toList();
  }

  List<AnnotatedElement> members() {
    return properties.stream().map(View.Property::member).toList();
  }

  /** One for each property, but for the optional ones that have no column. */
  List<Match> match(Schema found) {
    List<Match> matches = new ArrayList<>();
    for (int i = 0; i < slots.size(); i++) {
      String name = slots.get(i).field().name();
      View.Property property = properties.get(i);
      if (found.contains(name)
          || !(property.optional() || KotlinClass.hasDefault(property.member()))) {
        matches.add(new Match(i, find(name, found), found.field(name)));
      }
    }
    for (Field field : found.fields()) {
      if (!view.ignores(field.name())
          && slots.stream().noneMatch(slot -> slot.field().name().equals(field.name()))) {
        throw ArrowException.Kind.MISMATCH
            .because("%s has no such property", type.getSimpleName())
            .inField(field.name());
      }
    }
    return matches;
  }

  static int find(String name, Schema found) {
    try {
      return found.indexOf(name);
    } catch (ArrowException e) {
      throw e.inField(name);
    }
  }
}
