package io.arrowflux.parquet;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/** One column chunk's pages, taken from its bytes as they are fetched. It does no I/O. */
final class Pages {
  /** Bytes that have to be fetched before the next page can be read. */
  record Range(long offset, int length) {}

  /** A page, with its bytes as they are stored in the file. */
  record Page(PageHeader header, Bytes stored) {}

  /** Only statistics make a page header long, and writers truncate those. */
  private static final int MOST_HEADER_BYTES = 16 << 20;

  /** Old versions of parquet-mr left the dictionary page's header out of a chunk's length. */
  private static final int BYTES_UNCOUNTED = 100;

  private final long end;
  private final int readBytes;
  private final LongConsumer onPageSize;
  private long position;
  private Bytes unread = Bytes.EMPTY;
  private int needed = 1;

  /**
   * {@code onPageSize} is called with a page's size before the page is fetched, and may throw to
   * refuse it.
   */
  Pages(ColumnMetaData chunk, FileFooter footer, int readBytes, LongConsumer onPageSize) {
    long dictionary = chunk.getDictionary_page_offset();
    position =
        dictionary > 0
                && (dictionary < chunk.getData_page_offset() || chunk.getData_page_offset() == 0)
            ? dictionary
            : chunk.getData_page_offset();
    if (position < 0
        || chunk.getTotal_compressed_size() < 0
        || chunk.getTotal_compressed_size() > footer.start() - position) {
      throw ArrowException.Kind.MALFORMED.because(
          "a column's %d bytes at %d lie outside the file",
          chunk.getTotal_compressed_size(), position);
    }
    boolean old =
        Objects.requireNonNullElse(footer.metadata().getCreated_by(), "")
            .matches("parquet-mr( version 1\\.[012]\\..*)?");
    end =
        Math.min(
            footer.start(),
            position + chunk.getTotal_compressed_size() + (old ? BYTES_UNCOUNTED : 0));
    this.readBytes = readBytes;
    this.onPageSize = onPageSize;
  }

  /** The bytes to fetch after {@link #next} returned null. */
  Range wanted() {
    return new Range(
        position, (int) Math.min(end - position, Math.max(readBytes, needed - unread.length())));
  }

  void offer(Bytes fetched) {
    position += fetched.length();
    if (unread.length() == 0) {
      unread = fetched;
    } else {
      var joined = new BytesBuilder();
      joined.reserve((long) unread.length() + fetched.length());
      joined.append(unread);
      joined.append(fetched);
      unread = joined.snapshot();
    }
  }

  /** Null if more bytes are needed. */
  @Nullable Page next() {
    if (unread.length() < needed && position < end) {
      return null;
    } else if (unread.length() == 0) {
      throw ArrowException.Kind.MALFORMED.because("a column ends before its values do");
    }
    var header = new PageHeader();
    int headerBytes;
    try {
      headerBytes = Thrift.read(header, unread, "a page's header");
    } catch (ArrowException maybeCut) {
      if (position == end || unread.length() > MOST_HEADER_BYTES) {
        throw maybeCut;
      }
      needed = 2 * unread.length();
      return null;
    }
    int size = header.getCompressed_page_size();
    if (size < 0
        || header.getUncompressed_page_size() < 0
        || size > unread.length() - headerBytes + end - position) {
      throw ArrowException.Kind.MALFORMED.because(
          "a page of %d bytes does not lie within its column", size);
    }
    onPageSize.accept(Math.max((long) headerBytes + size, header.getUncompressed_page_size()));
    if (size > unread.length() - headerBytes) {
      needed = headerBytes + size;
      return null;
    }
    Bytes stored = unread.slice(headerBytes, size);
    unread = unread.slice(headerBytes + size, unread.length() - headerBytes - size);
    needed = 1;
    if (header.isSetCrc() && header.getCrc() != checksum(stored)) {
      throw ArrowException.Kind.MALFORMED.because("a page does not match its checksum");
    }
    return new Page(header, stored);
  }

  static int checksum(Bytes bytes) {
    var crc = new CRC32();
    crc.update(bytes.array(), bytes.start(), bytes.length());
    return (int) crc.getValue();
  }
}
