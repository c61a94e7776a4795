package io.arrowflux.rows.mapping;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.rows.reflect.Handles;
import io.arrowflux.schema.Schema;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Maps a class to the columns of a batch. A class may be writable but not readable, which is
 * reported only when reading is tried.
 */
public final class ClassBinding implements Binding {
  /**
   * Limits the cached readers, since peers choose the schemas and could send any number of them.
   */
  private static final int MOST_READERS = 16;

  private static final MethodHandle BUILDER_AT =
      Handles.virtual(
          MethodHandles.lookup(), BatchBuilder.class, "column", ColumnBuilder.class, int.class);
  private static final MethodHandle COLUMN_AT =
      Handles.virtual(MethodHandles.lookup(), RecordBatch.class, "column", Column.class, int.class);

  private final Class<?> type;
  private final Schema schema;
  private final Supplier<Writer> writer;
  private final Supplier<Readers> readers;

  private ClassBinding(
      Class<?> type, Schema schema, Supplier<Writer> writer, Supplier<Readers> readers) {
    this.type = type;
    this.schema = schema;
    this.writer = writer;
    this.readers = readers;
  }

  /** Writes every property, and reads all that are not computed. */
  public static Binding byConvention(Class<?> type, Overrides.Finder annotations) {
    Binding written = writing(type, Conventions.WRITTEN, annotations);
    Supplier<Readers> readers;
    try {
      readers = reading(type, Conventions.READ, annotations)::readers;
    } catch (IllegalArgumentException e) {
      readers = refusal(String.valueOf(e.getMessage()));
    }
    return new ClassBinding(type, written.schema(), written::writer, readers);
  }

  public static Binding writing(Class<?> type, View view, Overrides.Finder annotations) {
    return Mappings.derive(
        type,
        view,
        annotations,
        true,
        shape -> {
          Writer writer = RecordWriter.of(shape, view, BUILDER_AT);
          return new ClassBinding(
              type, Schema.of(shape.fields()), () -> writer, refusal("this mapping only writes"));
        });
  }

  public static Binding reading(Class<?> type, View view, Overrides.Finder annotations) {
    return Mappings.derive(
        type,
        view,
        annotations,
        false,
        shape -> {
          Readers readers = readersOf(new RecordFactory(shape));
          return new ClassBinding(
              type, Schema.of(shape.fields()), refusal("this mapping only reads"), () -> readers);
        });
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public Writer writer() {
    return writer.get();
  }

  @Override
  public Readers readers() {
    return readers.get();
  }

  @Override
  public String toString() {
    return type.getSimpleName() + " as " + schema;
  }

  private static Readers readersOf(RecordFactory factory) {
    Map<List<RecordShape.Match>, Reader> bound = new ConcurrentHashMap<>();
    return found -> {
      if (bound.size() > MOST_READERS) {
        bound.clear();
      }
      return bound.computeIfAbsent(
          factory.shape().match(found),
          matches -> new RunReader(factory, matches, RecordReader.of(factory, matches, COLUMN_AT)));
    };
  }

  private static <T> Supplier<T> refusal(String why) {
    return () -> {
      throw new IllegalArgumentException(why);
    };
  }
}
