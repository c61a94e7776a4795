package io.arrowflux.ipc.framing;

import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.memory.Bytes;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Turns messages into the chunks of a stream or a file. The mirror of {@link Framer}. */
public final class MessageWriter {
  private final Chunks chunks = new Chunks();
  private final @Nullable FileIndex file;

  /** Without an index, it writes a stream. */
  public MessageWriter(@Nullable FileIndex file) {
    this.file = file;
    if (file != null) {
      chunks.add(Framing.FILE_MAGIC, Framing.FILE_START_BYTES - Framing.FILE_MAGIC.length());
    }
  }

  /** Takes a frame from anywhere, and leaves its metadata and body untouched. */
  public void write(Frame frame) {
    if (frame instanceof OutgoingMessage message) {
      message.addTo(chunks);
      if (file != null) {
        file.note(message, chunks);
      }
      return;
    }
    chunks.add(Bytes.of(Framing.frame(Bytes.viewOf(frame.metadata()), 0, Long.BYTES)));
    frame.bodyChunks().forEach(chunk -> chunks.add(Bytes.viewOf(chunk)));
  }

  /** The next chunk, or null if all is out. */
  public @Nullable ByteBuffer poll() {
    return chunks.poll();
  }
}
