package io.arrowflux.transport.testing;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.Column;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import reactor.core.publisher.Flux;

/** Batches that are within every limit, and costly to hold. */
public final class Heavy {
  private static final DataType.Dictionary WORDS =
      DataType.dictionaryOf(DataType.INT32, DataType.UTF8);

  private Heavy() {}

  /** One row, with a dictionary of about so many bytes. */
  public static RecordBatch withDictionary(int bytes) {
    Column words = Column.of(DataType.UTF8, "a", "b".repeat(bytes));
    return RecordBatch.of(
        Schema.of(Field.nullable("word", WORDS)),
        DictionaryColumn.of(WORDS, Column.ofInts(0), words));
  }

  /** The batch, and then nothing for ever. */
  public static ArrowStream thenSilence(RecordBatch batch) {
    return ArrowStream.of(batch.schema(), Flux.just(batch).concatWith(Flux.never()));
  }

  /** Endless batches that share no memory. */
  public static Flux<RecordBatch> fresh(int bytes) {
    RecordBatch batch = Batches.batch(0, bytes);
    return Flux.generate(sink -> sink.next(batch.copy()));
  }
}
