package io.arrowflux.ipc.framing;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.BatchTable;
import io.arrowflux.ipc.format.Footer;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Frames a file that arrives front to back. Only the footer is authoritative, but most files also
 * contain a valid stream. So this emits messages for as long as the input parses as a stream,
 * buffers the rest, and then uses the footer to find the remaining messages.
 */
final class FileFramer implements Framer {
  private static final int MOST_PADDING = 4096;

  /** A growing array is up to this many times as large as what it holds. */
  private static final int GATHERING_COST = 2;

  private final Bodies bodies;
  private final DecodeOptions options;
  private int padded = Framing.FILE_MAGIC.length();
  private @Nullable StreamFramer stream;
  private long streamed;

  /** Streamed dictionaries that a longer one followed. The footer lists only the last. */
  private long superseded;

  private final Set<Long> streamedDictionaries = new HashSet<>();

  private @Nullable BytesBuilder gathered;
  private long gatheredFrom;
  private @Nullable FileMessages rest;

  FileFramer(Bodies bodies) {
    this.bodies = bodies;
    options = bodies.options;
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
    if (!bodies.account.tryCharge((long) GATHERING_COST * input.remaining())) {
      return null;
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
  public long partialBytes() {
    if (gathered != null) {
      return (long) padded + gathered.capacity();
    }
    return stream == null ? padded : stream.partialBytes();
  }

  @Override
  public int skip(long most) {
    return gathered != null || stream == null ? 0 : stream.skip(most);
  }

  private @Nullable Message nextStreamed(ByteBuffer input) {
    while (stream == null && input.hasRemaining()) {
      if (input.get(input.position()) == 0 && padded < MOST_PADDING) {
        input.get();
        padded++;
      } else {
        stream = StreamFramer.inFileAt(padded, bodies);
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
      start.append(message.storedBody().stored());
    } else {
      streamed++;
      superseded += supersedes(message) ? 1 : 0;
      return message;
    }
    return null;
  }

  private boolean supersedes(Message message) {
    if (message.kind() != Frame.Kind.DICTIONARY_BATCH) {
      return false;
    }
    try {
      var table = new BatchTable(message.table());
      boolean seen = !streamedDictionaries.add(table.dictionaryId());
      bodies.account.adjust(seen ? 0 : Message.OVERHEAD);
      return seen && !table.isDelta();
    } catch (ArrowException e) {
      throw message.locate(e);
    }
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
    Storage storage = (offset, count) -> tail.slice((int) (offset - gatheredFrom), count);
    JoinedFiles.refuse(footer, storage, gatheredFrom);
    List<Footer.Block> left =
        footer.blocks().stream().filter(block -> block.offset() >= gatheredFrom).toList();
    long listable = Math.max(0, streamed - 1) - superseded;
    if (footer.blocks().size() - left.size() != listable) {
      throw ArrowException.Kind.MALFORMED.because(
          "the footer lists %d batches where the file has %d",
          footer.blocks().size() - left.size(), listable);
    }
    requireStreamedInOrder(footer.batchBlocks());
    return new FileMessages(footer, left, streamed, storage, bodies);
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
