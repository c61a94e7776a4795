package io.arrowflux.flux;

import io.arrowflux.ArrowFlux;
import io.arrowflux.testing.Streams;
import java.nio.ByteBuffer;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

public class EncodeTckTest extends OperatorVerification<ByteBuffer> {
  /** The schema and the end marker are a chunk each, so shorter streams have to be cut. */
  @Override
  public Publisher<ByteBuffer> createPublisher(long elements) {
    Flux<ByteBuffer> chunks = ArrowFlux.encode(Streams.NUMBERS, batches(Math.max(0, elements - 2)));
    return elements < 2 ? chunks.take(elements) : chunks;
  }

  @Override
  public Publisher<ByteBuffer> createFailedPublisher() {
    return ArrowFlux.encode(failed());
  }
}
