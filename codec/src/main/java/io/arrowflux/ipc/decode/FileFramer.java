package io.arrowflux.ipc.decode;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.Footer;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Frames a file that arrives front to back. Only its footer can be relied on, but most files hold a
 * stream. So this streams for as long as that holds, gathers the rest, and lets the footer supply
 * whatever was not streamed.
 */
final class FileFramer implements Framer {
  private static final int MOST_PADDING = 4096;

  private final DecodeOptions options;
  private int padded = Framing.FILE_MAGIC.length();
  private @Nullable StreamFramer stream;
  private long streamed;

  private @Nullable BytesBuilder gathered;
  private long gatheredFrom;
  private @Nullable FileMessages rest;

  FileFramer(DecodeOptions options) {
    this.options = options;
  }

  @Override
  public @Nullable Message next(ByteBuffer input) {
    if (gathered == null) {
      Message message = nextStreamed(input);
      if (message != null || gathered == null) {
        return message;
      }
    }
    try {
      Limits.checkGathered((long) gathered.length() + input.remaining(), options);
    } catch (ArrowException e) {
      throw e.inMessage(streamed, gatheredFrom);
    }
    gathered.append(Bytes.viewOf(input));
    input.position(input.limit());
    return options.stopAtEndMarker() && Footer.seemsToEnd(gathered.snapshot())
        ? nextAfterEnd()
        : null;
  }

  @Override
  public @Nullable Message nextAfterEnd() {
    if (rest == null) {
      if (gathered == null && stream != null && !stream.isBetweenMessages()) {
        return stream.nextAfterEnd();
      }
      try {
        rest = readFooter(gathered == null ? Bytes.EMPTY : gathered.snapshot());
      } catch (ArrowException e) {
        throw e.inMessage(
            streamed, gathered == null && stream != null ? stream.offset() : gatheredFrom);
      }
    }
    return rest.next();
  }

  @Override
  public long reservedBytes() {
    return padded
        + (gathered != null ? gathered.capacity() : stream != null ? stream.reservedBytes() : 0);
  }

  private @Nullable Message nextStreamed(ByteBuffer input) {
    while (stream == null && input.hasRemaining()) {
      if (input.get(input.position()) == 0 && padded < MOST_PADDING) {
        input.get();
        padded++;
      } else {
        stream = StreamFramer.inFileAt(padded, options);
      }
    }
    if (stream == null || !input.hasRemaining()) {
      return null;
    }
    if (stream.isBetweenMessages() && input.get(input.position()) != (byte) Framing.CONTINUATION) {
      if (streamed == 0) { // the last zeros may be the start of a length in the old framing
        gatherFrom(Framing.FILE_MAGIC.length()).appendZeros(padded - Framing.FILE_MAGIC.length());
      } else {
        gatherFrom(stream.offset());
      }
      return null;
    }
    Message message = stream.next(input);
    if (message == null) {
      return null;
    }
    if (message.kind() == Frame.Kind.END) {
      gatherFrom(stream.offset());
    } else if (streamed == 0 && message.kind() != Frame.Kind.SCHEMA) {
      BytesBuilder start = gatherFrom(message.offset());
      start.append(Bytes.of(Framing.frame(Bytes.viewOf(message.metadata()), 0, 1)));
      start.append(message.bodyBytes());
    } else {
      streamed++;
      return message;
    }
    return null;
  }

  private BytesBuilder gatherFrom(long offset) {
    gatheredFrom = offset;
    gathered = new BytesBuilder();
    return gathered;
  }

  private FileMessages readFooter(Bytes tail) {
    if (!Footer.isTrailer(tail)) {
      throw ArrowException.Kind.TRUNCATED.because(
          "the file does not end with its footer and the magic ARROW1: it was cut, or other bytes follow it");
    }
    int footerEnd = tail.length() - Footer.TRAILER_BYTES;
    int length = Footer.length(tail, footerEnd, options);
    long footerStart = gatheredFrom + footerEnd - length;
    var footer = new Footer(tail.slice(footerEnd - length, length), footerStart, options);
    FileMessages.Storage storage =
        (offset, count) -> tail.slice((int) (offset - gatheredFrom), count);
    JoinedFiles.refuse(footer, storage, gatheredFrom);
    List<Footer.Block> left =
        footer.blocks().stream().filter(block -> block.offset() >= gatheredFrom).toList();
    if (footer.blocks().size() - left.size() != Math.max(0, streamed - 1)) {
      throw ArrowException.Kind.MALFORMED.because(
          "the footer lists %d batches where the file has %d",
          footer.blocks().size() - left.size(), Math.max(0, streamed - 1));
    }
    requireStreamedInOrder(footer.batchBlocks());
    return new FileMessages(footer, left, streamed, storage, options);
  }

  private void requireStreamedInOrder(List<Footer.Block> batches) {
    for (int i = 1; i < batches.size(); i++) {
      long offset = batches.get(i).offset();
      if (offset < gatheredFrom && offset <= batches.get(i - 1).offset()) {
        throw ArrowException.Kind.UNSUPPORTED.because(
            "the footer lists the batches in another order than they came in; read this file from a path");
      }
    }
  }
}
