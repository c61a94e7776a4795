package io.arrowflux.ipc.decode;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.Footer;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.ipc.format.MessageTable;
import io.arrowflux.memory.Bytes;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages of a file in the order of a stream, found through its footer. */
public final class FileMessages {
  /** Random access to the file. */
  public interface Storage {
    Bytes read(long offset, int length);
  }

  private final Footer footer;
  private final Iterator<Footer.Block> blocks;
  private final Storage storage;
  private final DecodeOptions options;
  private long index;
  private boolean ended;

  FileMessages(
      Footer footer,
      List<Footer.Block> blocks,
      long alreadyRead,
      Storage storage,
      DecodeOptions options) {
    this.footer = footer;
    this.blocks = blocks.iterator();
    this.storage = storage;
    this.options = options;
    index = alreadyRead;
  }

  /** Reads the footer. Returns null if this does not start and end as a file does. */
  public static @Nullable FileMessages open(Storage storage, long size, DecodeOptions options) {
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
      return new FileMessages(footer, footer.blocks(), 0, storage, options);
    } catch (ArrowException e) {
      throw e.inMessage(0, footerEnd);
    }
  }

  /** The schema, each dictionary, each batch, an end marker, then null. */
  public @Nullable Message next() {
    if (index == 0) {
      return message(footer.schemaMessage(), Bytes.EMPTY, footer.position());
    }
    if (blocks.hasNext()) {
      Footer.Block block = blocks.next();
      try {
        return read(block);
      } catch (ArrowException e) {
        throw e.inMessage(index, block.offset());
      }
    }
    Message end =
        ended
            ? null
            : new Message(
                null, Bytes.EMPTY, index, footer.position(), Message.Origin.FOOTER, options);
    ended = true;
    return end;
  }

  private Message read(Footer.Block block) {
    Limits.checkMetadata(block.metadataLength() - Framing.PREFIX_BYTES, options);
    Limits.checkBody(block.bodyLength(), options);
    Bytes framed = storage.read(block.offset(), block.metadataLength());
    int prefix =
        framed.getInt(0) == Framing.CONTINUATION
            ? Framing.PREFIX_BYTES
            : Framing.LEGACY_PREFIX_BYTES;
    Bytes body = storage.read(block.offset() + block.metadataLength(), (int) block.bodyLength());
    return message(framed.slice(prefix, framed.length() - prefix), body, block.offset());
  }

  private Message message(Bytes flatBuffer, Bytes body, long offset) {
    var table = new MessageTable(new FlatReader(flatBuffer.toByteBuffer(), 0, flatBuffer.length()));
    if ((table.kind() == Frame.Kind.SCHEMA) != (index == 0)) {
      throw ArrowException.Kind.MALFORMED.because("the footer lists a schema among the batches");
    }
    if (table.bodyLength() > body.length()) {
      throw ArrowException.Kind.MALFORMED.because(
          "a body has %d bytes, but the footer gives it %d", table.bodyLength(), body.length());
    }
    return new Message(
        table,
        body.slice(0, (int) table.bodyLength()),
        index++,
        offset,
        Message.Origin.FOOTER,
        options);
  }
}
