package io.arrowflux.readers;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import reactor.core.publisher.Flux;

/** Batches of one column, and the values that were put into them. */
record Sample(String name, Schema schema, List<RecordBatch> batches, List<Object> values) {
  private static final int REPEATS = 200;

  static Sample of(String name, DataType type, Object... values) {
    return of(name, Field.nullable("v", type), values);
  }

  /** A batch that is too small to shrink, then a slice of one that compresses well. */
  static Sample of(String name, Field field, Object... values) {
    Schema schema = Schema.of(field);
    List<Object> few = Arrays.asList(values);
    List<Object> many = Collections.nCopies(REPEATS, few).stream().flatMap(List::stream).toList();
    List<Object> all = new ArrayList<>(few);
    all.addAll(many.subList(1, many.size()));
    RecordBatch slice = batch(schema, many).slice(1, many.size() - 1);
    return new Sample(name, schema, List.of(batch(schema, few), slice), all);
  }

  static RecordBatch batch(Schema schema, List<?> values) {
    return RecordBatch.of(schema, Column.of(schema.field(0).type(), values.toArray()));
  }

  ArrowStream stream() {
    return ArrowStream.of(schema, Flux.fromIterable(batches));
  }

  boolean hasDictionary() {
    return name.startsWith("dictionary");
  }
}
