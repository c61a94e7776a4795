package io.arrowflux.ipc.decode;

import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.RandomTypes;
import io.arrowflux.testing.Sample;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each type on its own, then random nested schemas. */
final class Samples {
  static final List<Sample> ALL =
      Stream.concat(
              RandomTypes.everyKind().stream()
                  .map(type -> Sample.of(1, Schema.of(Field.nullable("c", type)), 9, 0, 4)),
              IntStream.range(0, 60).mapToObj(Sample::of))
          .toList();

  private Samples() {}
}
