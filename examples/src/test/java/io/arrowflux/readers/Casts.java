package io.arrowflux.readers;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import reactor.core.publisher.Flux;

/** Answers each case on stdin with a stream on stdout: its column cast, or the error. */
public final class Casts {
  private Casts() {}

  /**
   * The input is a stream for each case, with the columns "from" and "to", of which only the type
   * counts.
   */
  public static void main(String[] arguments) throws IOException {
    Flux<ByteBuffer> cases = Flux.just(ByteBuffer.wrap(System.in.readAllBytes()));
    for (RecordBatch each : ArrowFlux.decodeEach(cases, ArrowStream::batches).toIterable()) {
      RecordBatch result = result(each.column("from"), each.schema().field("to").type());
      System.out.write(
          ArrowMessages.encodeStream(result.schema(), List.of(result), EncodeOptions.defaults()));
    }
    System.out.flush();
  }

  private static RecordBatch result(Column from, DataType to) {
    try {
      return RecordBatch.of(Schema.of(Field.nullable("value", to)), from.cast(to));
    } catch (ArrowException e) {
      return RecordBatch.of(
          Schema.of(Field.nullable("error", DataType.UTF8)),
          Column.of(DataType.UTF8, e.getMessage()));
    }
  }
}
