package io.arrowflux.ipc.encode;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.compression.Codec;
import io.arrowflux.layout.Layout;
import io.arrowflux.memory.Bytes;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the compressed buffers of a batch that many encoders will be given, for as long as the
 * batch lives. It is known by its first column, so that a copy with other metadata counts too.
 */
public final class SharedCompression {
  private static final Map<ColumnKey, SharedCompression> BY_COLUMN = new ConcurrentHashMap<>();
  private static final ReferenceQueue<Layout> COLLECTED = new ReferenceQueue<>();

  private final Map<Content, Once> stored = new ConcurrentHashMap<>();

  private SharedCompression() {}

  /** From now on, encoders compress each of this batch's buffers once between them. */
  public static void share(RecordBatch batch) {
    for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
      BY_COLUMN.remove(gone);
    }
    if (!batch.schema().fields().isEmpty()) {
      BY_COLUMN.putIfAbsent(
          new ColumnKey(Layouts.of(batch, 0), COLLECTED), new SharedCompression());
    }
  }

  /** How to compress a batch's buffers, and those of the dictionaries that go with it. */
  static UnaryOperator<Bytes> of(RecordBatch batch, Codec codec) {
    SharedCompression shared =
        BY_COLUMN.isEmpty() || batch.schema().fields().isEmpty()
            ? null
            : BY_COLUMN.get(new ColumnKey(Layouts.of(batch, 0), null));
    return shared == null ? codec::compress : buffer -> shared.compress(codec, buffer);
  }

  private Bytes compress(Codec codec, Bytes buffer) {
    return stored
        .computeIfAbsent(new Content(codec, buffer.toByteBuffer()), content -> new Once())
        .get(codec, buffer);
  }

  /**
   * The cache key is the buffer's content, because encoders may renumber or trim buffers. Comparing
   * is far quicker than compressing.
   */
  private record Content(Codec codec, ByteBuffer bytes) {
    private static final int HASHED_BYTES = 64;

    @Override
    public int hashCode() {
      int hashed = Math.min(HASHED_BYTES, bytes.limit());
      return 31 * bytes.limit() + bytes.slice(bytes.limit() - hashed, hashed).hashCode();
    }
  }

  private static final class Once {
    private @Nullable Bytes compressed;

    /**
     * Compresses once. A second thread blocks here, but no longer than compressing the buffer
     * itself would take.
     */
    synchronized Bytes get(Codec codec, Bytes buffer) {
      if (compressed == null) {
        compressed = codec.compress(buffer);
      }
      return compressed;
    }
  }

  /** A column by identity, which does not keep it alive. */
  private static final class ColumnKey extends WeakReference<Layout> {
    private final int hash;

    ColumnKey(Layout column, @Nullable ReferenceQueue<Layout> queue) {
      super(column, queue);
      hash = System.identityHashCode(column);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Layout column = get();
      return this == other
          || (column != null && other instanceof ColumnKey key && key.refersTo(column));
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
