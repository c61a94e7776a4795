package io.arrowflux.ipc.framing;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.Footer;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.ipc.format.MessageTable;
import io.arrowflux.memory.Bytes;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The messages of a file in the order of a stream, found through its footer. */
public final class FileMessages {
  private final Footer footer;
  private final List<Footer.Block> blocks;
  private final Storage storage;
  private final Bodies bodies;
  private final DecodeOptions options;
  private long index;
  private int passed;
  private boolean ended;

  FileMessages(
      Footer footer, List<Footer.Block> blocks, long alreadyRead, Storage storage, Bodies bodies) {
    this.footer = footer;
    this.blocks = blocks;
    this.storage = storage;
    this.bodies = bodies;
    options = bodies.options;
    index = alreadyRead;
    options.footerListener().accept(footer.metadata());
  }

  /** Reads the footer. Returns null if this does not start and end as a file does. */
  public static @Nullable FileMessages open(Storage storage, long size, DecodeOptions options) {
    Footer footer = footerOf(storage, size, options);
    return footer == null
        ? null
        : new FileMessages(
            footer, footer.blocks(), 0, storage, new Bodies(options, MemoryAccount.UNLIMITED));
  }

  static @Nullable Footer footerOf(Storage storage, long size, DecodeOptions options) {
    int magic = Framing.FILE_MAGIC.length();
    long footerEnd = size - Footer.TRAILER_BYTES;
    if (footerEnd < magic || !Framing.hasFileMagicAt(storage.read(0, magic), 0)) {
      return null;
    }
    Bytes trailer = storage.read(footerEnd, Footer.TRAILER_BYTES);
    if (!Footer.isTrailer(trailer)) {
      return null;
    }
    try {
      int length = Footer.length(trailer, footerEnd - magic, options);
      long footerStart = footerEnd - length;
      var footer = new Footer(storage.read(footerStart, length), footerStart, options);
      JoinedFiles.refuse(footer, storage, 0);
      return footer;
    } catch (ArrowException e) {
      throw e.inMessage(0, footerEnd);
    }
  }

  /** The schema, each dictionary, each batch, an end marker, then null. */
  public @Nullable Message next() {
    if (index == 0) {
      return message(tableOf(footer.schemaMessage()), Body.EMPTY, index++, footer.position());
    }
    if (nextBodyLength() >= 0) {
      return nextBlock().get();
    }
    Message end =
        ended
            ? null
            : new Message(
                null, Body.EMPTY, index, footer.position(), Message.Origin.FOOTER, options);
    ended = true;
    return end;
  }

  /** What the footer says of the next message. -1 if that is no dictionary or batch. */
  public long nextBodyLength() {
    return index == 0 || passed == blocks.size() ? -1 : blocks.get(passed).bodyLength();
  }

  /** Passes a dictionary or batch. Any thread may then read it, beside others. */
  public Supplier<Message> nextBlock() {
    Footer.Block block = blocks.get(passed++);
    long number = index++;
    return () -> {
      try {
        return read(block, number);
      } catch (ArrowException e) {
        throw e.inMessage(number, block.offset());
      }
    };
  }

  private Message read(Footer.Block block, long number) {
    Limits.checkMetadata(block.metadataLength() - Framing.PREFIX_BYTES, options);
    Limits.checkBody(block.bodyLength(), options);
    Bytes framed = storage.read(block.offset(), block.metadataLength());
    int prefix =
        framed.getInt(0) == Framing.CONTINUATION
            ? Framing.PREFIX_BYTES
            : Framing.LEGACY_PREFIX_BYTES;
    MessageTable table = tableOf(framed.slice(prefix, framed.length() - prefix));
    if (table.kind() == Frame.Kind.SCHEMA) {
      throw ArrowException.Kind.MALFORMED.because("the footer lists a schema among the batches");
    }
    if (table.bodyLength() > block.bodyLength()) {
      throw ArrowException.Kind.MALFORMED.because(
          "a body has %d bytes, but the footer gives it %d",
          table.bodyLength(), block.bodyLength());
    }
    return message(
        table, body(table, block.offset() + block.metadataLength()), number, block.offset());
  }

  private Body body(MessageTable table, long offset) {
    if (storage.isInMemory()) {
      return Body.shared(storage.read(offset, (int) table.bodyLength()));
    }
    PartialBody body = bodies.open(table);
    body.fill(storage, offset);
    return body.toBody();
  }

  private Message message(MessageTable table, Body body, long number, long offset) {
    return bodies.framed(new Message(table, body, number, offset, Message.Origin.FOOTER, options));
  }

  private static MessageTable tableOf(Bytes flatBuffer) {
    return new MessageTable(new FlatReader(flatBuffer.toByteBuffer(), 0, flatBuffer.length()));
  }
}
