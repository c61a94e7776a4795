package io.arrowflux.flux;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.ipc.Frame;
import io.arrowflux.testing.Streams;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

public class EncodeFramesTckTest extends OperatorVerification<Frame> {
  /** The schema comes first, also before a failure, and the end marker last. */
  @Override
  public Publisher<Frame> createPublisher(long elements) {
    Flux<Frame> frames =
        ArrowFlux.encodeFrames(ArrowStream.of(Streams.NUMBERS, batches(Math.max(0, elements - 2))));
    return elements < 2 ? frames.take(elements) : frames;
  }

  @Override
  public Publisher<Frame> createFailedPublisher() {
    return null;
  }
}
