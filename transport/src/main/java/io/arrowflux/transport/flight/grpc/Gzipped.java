package io.arrowflux.transport.flight.grpc;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.framing.Account;
import io.arrowflux.ipc.framing.Assembler;
import io.arrowflux.ipc.framing.Message;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Queue;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Gathers a compressed message, and then inflates it piece by piece for another content. */
final class Gzipped implements GrpcFramer.Content {
  private static final int PIECE_BYTES = 64 << 10;

  private final GrpcFramer.Content inner;
  private final Assembler assembler;
  private final Account account;

  private int length;
  private @Nullable InputStream inflating;
  private int uninflated;
  private ByteBuffer piece = ByteBuffer.allocate(0);

  Gzipped(GrpcFramer.Content inner, Assembler assembler, Account account) {
    this.inner = inner;
    this.assembler = assembler;
    this.account = account;
  }

  @Override
  public long mostBytes() {
    return inner.mostBytes();
  }

  @Override
  public void begin(int length) {
    this.length = length;
  }

  @Override
  public boolean take(ByteBuffer input, Queue<Message> results) {
    try {
      if (inflating != null) {
        input.get(); // the byte that was given back
      } else {
        byte[] packed = assembler.take(input, length);
        if (packed == null) {
          return false;
        }
        inflating = open(packed);
      }
      if (!inflate(inflating, results)) {
        input.position(input.position() - 1); // input that is left says that memory was refused
        return false;
      }
      inflating.close();
      inflating = null;
      account.adjust(-length);
      return true;
    } catch (IOException e) {
      throw ArrowException.Kind.MALFORMED.because(
          "a compressed gRPC message is no sound gzip: %s", String.valueOf(e.getMessage()));
    }
  }

  @Override
  public long partialBytes() {
    return (inflating == null ? assembler.partialBytes() : length) + inner.partialBytes();
  }

  private InputStream open(byte[] packed) throws IOException {
    var opened = new GZIPInputStream(new ByteArrayInputStream(packed));
    // gzip ends with the inflated length.
    int claimed =
        ByteBuffer.wrap(packed)
            .order(ByteOrder.LITTLE_ENDIAN)
            .getInt(packed.length - Integer.BYTES);
    uninflated = GrpcFramer.checked(claimed, inner);
    inner.begin(uninflated);
    return opened;
  }

  private boolean inflate(InputStream from, Queue<Message> results) throws IOException {
    do {
      if (!piece.hasRemaining()) {
        int count = Math.min(uninflated, PIECE_BYTES);
        piece = ByteBuffer.wrap(from.readNBytes(count));
        uninflated -= count;
        if (piece.remaining() < count || (uninflated == 0 && from.read() >= 0)) {
          throw new IOException("its length is not what it says");
        }
      }
      if (inner.take(piece, results)) {
        return true;
      }
    } while (!piece.hasRemaining());
    return false;
  }
}
