package io.arrowflux.arrowjava;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.testing.Streams;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

/** The manual's examples of the bridge. */
@Tag("arrow-java")
class BridgeManualTest {
  private final RecordBatch batch = Streams.numbers(0, 3);

  @Test
  void copiesBothWays() {
    try (BufferAllocator allocator = new RootAllocator()) {
      RecordBatch copy;
      try (Vectors vectors = ArrowJava.toVectors(batch, allocator)) {
        VectorSchemaRoot root = vectors.root();
        copy = ArrowJava.toBatch(root, vectors.dictionaries());
      }

      assertThat(copy).isEqualTo(batch);
    }
  }

  @Test
  void readsAReader() {
    InputStream in = new ByteArrayInputStream(Streams.encode(batch));

    Flux<RecordBatch> batches =
        ArrowJava.read(resources -> new ArrowStreamReader(in, resources.add(new RootAllocator())));

    assertThat(Streams.all(batches)).containsExactly(batch);
  }
}
