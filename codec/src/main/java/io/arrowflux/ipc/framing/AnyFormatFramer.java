package io.arrowflux.ipc.framing;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.format.Framing;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Looks for the file format's magic, then hands the input to the right framer. */
final class AnyFormatFramer implements Framer {
  private final Bodies bodies;
  private int magicMatched;
  private @Nullable Framer chosen;

  AnyFormatFramer(Bodies bodies) {
    this.bodies = bodies;
  }

  @Override
  public @Nullable Message next(ByteBuffer input) {
    while (chosen == null && input.hasRemaining()) {
      if (input.get(input.position()) != Framing.FILE_MAGIC.getByte(magicMatched)) {
        chosen = streamFramer(input);
      } else {
        input.get();
        if (++magicMatched == Framing.FILE_MAGIC.length()) {
          chosen = new FileFramer(bodies);
        }
      }
    }
    return chosen == null ? null : chosen.next(input);
  }

  @Override
  public @Nullable Message nextAfterEnd() {
    if (chosen == null && magicMatched > 0) {
      throw ArrowException.Kind.TRUNCATED
          .because("the input ends within the magic that starts an Arrow file")
          .inMessage(0, 0);
    }
    return (chosen == null ? new StreamFramer(bodies) : chosen).nextAfterEnd();
  }

  @Override
  public long partialBytes() {
    return chosen == null ? magicMatched : chosen.partialBytes();
  }

  @Override
  public int skip(long most) {
    return chosen == null ? 0 : chosen.skip(most);
  }

  /** No stream starts with an 'A', since a message's length is a multiple of four. */
  private Framer streamFramer(ByteBuffer input) {
    var stream = new StreamFramer(bodies);
    if (magicMatched > 0) {
      throw stream.foreign(Framing.FILE_MAGIC.slice(0, magicMatched), input).inMessage(0, 0);
    }
    return stream;
  }
}
