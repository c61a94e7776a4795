package io.arrowflux.ipc.framing;

import io.arrowflux.ipc.format.Footer;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.memory.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to copy a file that we wrote so that its dictionaries come before its batches, as readers
 * that go front to back need them. A dictionary that changes is only known after the last batch.
 *
 * @param spans the parts of the file to copy, in their new order
 * @param ending what follows them
 */
public record FileOrder(List<Span> spans, Bytes ending) {
  /** Bytes of the file as it is. */
  public record Span(long offset, long length) {}

  /** Null if the file needs no change. */
  public static @Nullable FileOrder dictionariesFirst(Storage file, long size) {
    Footer footer = FileMessages.footerOf(file, size, OutgoingMessage.NO_LIMITS);
    if (footer == null || footer.batchBlocks().isEmpty()) {
      return null;
    }
    int dictionaries = footer.blocks().size() - footer.batchBlocks().size();
    if (dictionaries == 0
        || footer.blocks().get(dictionaries - 1).offset() < footer.batchBlocks().get(0).offset()) {
      return null;
    }
    int schemaStart = Framing.FILE_START_BYTES + Framing.PREFIX_BYTES;
    long position =
        (long) schemaStart + file.read(0, schemaStart).getInt(schemaStart - Integer.BYTES);
    List<Span> spans = new ArrayList<>(List.of(new Span(0, position)));
    List<Footer.Block> moved = new ArrayList<>();
    for (Footer.Block block : footer.blocks()) {
      moved.add(new Footer.Block(position, block.metadataLength(), block.bodyLength()));
      position += block.end() - block.offset();
      add(spans, block.offset(), block.end());
    }
    add(spans, footer.position() - Framing.END_MARKER.length(), footer.position());
    return new FileOrder(
        spans,
        footer.with(moved.subList(0, dictionaries), moved.subList(dictionaries, moved.size())));
  }

  private static void add(List<Span> spans, long start, long end) {
    Span last = spans.get(spans.size() - 1);
    if (last.offset + last.length == start) {
      spans.set(spans.size() - 1, new Span(last.offset, end - last.offset));
    } else {
      spans.add(new Span(start, end - start));
    }
  }
}
