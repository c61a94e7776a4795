package io.arrowflux.transport.flight.grpc;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.framing.Assembler;
import io.arrowflux.ipc.framing.MemoryAccount;
import io.arrowflux.ipc.framing.Message;
import io.arrowflux.transport.channel.Gunzip;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Gathers a compressed message, and then inflates it piece by piece for another content. */
final class Gzipped implements GrpcFramer.Content {

  private final GrpcFramer.Content inner;
  private final Assembler assembler;
  private final MemoryAccount account;

  private int length;
  private @Nullable Gunzip inflating;
  private byte[] packed = {};
  private int inflated;
  private int uninflated;
  private ByteBuffer piece = ByteBuffer.allocate(0);

  Gzipped(GrpcFramer.Content inner, Assembler assembler, MemoryAccount account) {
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
    if (inflating != null) {
      input.get(); // the byte that was given back
    } else {
      byte[] whole = assembler.take(input, length);
      if (whole == null) {
        return false;
      }
      inflating = open(whole);
    }
    if (!inflate(inflating, results)) {
      input.position(input.position() - 1); // input that is left says that memory was refused
      return false;
    }
    inflating = null;
    packed = new byte[0];
    account.adjust(-length);
    return true;
  }

  @Override
  public long partialBytes() {
    return (inflating == null ? assembler.partialBytes() : length) + inner.partialBytes();
  }

  private Gunzip open(byte[] whole) {
    if (whole.length < Integer.BYTES) {
      throw wrongLength();
    }
    packed = whole;
    inflated = 0;
    // gzip ends with the inflated length.
    int claimed =
        ByteBuffer.wrap(whole).order(ByteOrder.LITTLE_ENDIAN).getInt(whole.length - Integer.BYTES);
    uninflated = GrpcFramer.checked(claimed, inner);
    inner.begin(uninflated);
    return new Gunzip("a gRPC message");
  }

  private boolean inflate(Gunzip from, Queue<Message> results) {
    do {
      if (!piece.hasRemaining()) {
        piece = nextPiece(from);
      }
      if (inner.take(piece, results)) {
        return true;
      }
    } while (!piece.hasRemaining());
    return false;
  }

  /** The last piece is given only once the checksum behind it has been read. */
  private ByteBuffer nextPiece(Gunzip from) {
    ByteBuffer next = ByteBuffer.allocate(0);
    for (;
        inflated < packed.length && (!next.hasRemaining() || uninflated == 0);
        inflated += Gunzip.PIECE_BYTES) {
      ByteBuffer more = from.inflate(packed, inflated);
      uninflated -= more.remaining();
      if (uninflated < 0) {
        throw wrongLength();
      }
      next = more.hasRemaining() ? more : next;
    }
    if (inflated >= packed.length && (uninflated > 0 || !from.hasEnded())) {
      throw wrongLength();
    }
    return next;
  }

  private static ArrowException wrongLength() {
    return ArrowException.Kind.MALFORMED.because(
        "a compressed gRPC message is no sound gzip: its length is not what it says");
  }
}
