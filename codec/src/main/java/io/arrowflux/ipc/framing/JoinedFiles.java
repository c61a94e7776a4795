package io.arrowflux.ipc.framing;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.format.Footer;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.memory.Bytes;

/**
 * Detects files that were concatenated. The last footer's offsets are relative to the start of its
 * own file, so they may well match the first file too, and the other files would go unnoticed.
 */
final class JoinedFiles {
  /** More than any writer puts between its last message and its footer. */
  private static final int MOST_PADDING = 4096;

  private static final int MOST_SEARCHED = 4 << 20;

  private JoinedFiles() {}

  /**
   * Rejects concatenated files. The number of bytes that the footer does not account for is roughly
   * the offset at which its own file starts, so the magic is searched for there.
   */
  static void refuse(Footer footer, Storage storage, long readableFrom) {
    int magic = Framing.FILE_MAGIC.length();
    long listedEnd = footer.blocks().stream().mapToLong(Footer.Block::end).max().orElse(0);
    long end = Math.min(footer.position(), footer.position() - listedEnd + magic);
    // A footer with no blocks does not account for the schema either, which is about its size.
    long searched = Math.min(MOST_SEARCHED, MOST_PADDING + 2L * footer.size());
    long start = Math.max(readableFrom, end - searched);
    if (start >= end) {
      return;
    }
    Bytes window = storage.read(start, (int) (end - start));
    for (int at = 0; at < window.length(); at++) {
      if (window.getByte(at) == Framing.FILE_MAGIC.getByte(0)
          && Framing.hasFileMagicAt(window, at)
          && Framing.hasFileMagicAt(window, at + magic)) {
        throw ArrowException.Kind.MALFORMED.because(
            "a further file follows the first; unlike streams, Arrow files cannot be joined end to end");
      }
    }
  }
}
