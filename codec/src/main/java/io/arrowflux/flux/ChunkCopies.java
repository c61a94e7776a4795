package io.arrowflux.flux;

import java.nio.ByteBuffer;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;

/** Copies a user's chunks as they come, for a reader that works on them later or elsewhere. */
public final class ChunkCopies extends FluxOperator<ByteBuffer, byte[]> {
  public ChunkCopies(Publisher<? extends ByteBuffer> chunks) {
    super(Flux.from(chunks));
  }

  @Override
  public void subscribe(CoreSubscriber<? super byte[]> downstream) {
    source.subscribe(new Copier(downstream));
  }

  private static final class Copier extends ForwardingSubscriber<ByteBuffer, byte[]> {
    private boolean checked;
    private boolean refused;

    Copier(CoreSubscriber<? super byte[]> downstream) {
      super(downstream);
    }

    @Override
    public void onNext(ByteBuffer chunk) {
      try {
        if (!checked && BorrowedChunks.mayBeBorrowed(chunk)) {
          checked = true;
          var unused = BorrowedChunks.check(chunk, upstream, false);
        }
      } catch (IllegalStateException recycled) {
        upstream.cancel();
        onError(recycled);
        refused = true;
      }
      if (!refused) {
        byte[] copy = new byte[chunk.remaining()];
        chunk.get(chunk.position(), copy);
        downstream.onNext(copy);
      }
    }

    @Override
    public void onError(Throwable error) {
      if (!refused) {
        downstream.onError(error);
      }
    }

    @Override
    public void onComplete() {
      if (!refused) {
        downstream.onComplete();
      }
    }
  }
}
