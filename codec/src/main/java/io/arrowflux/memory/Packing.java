package io.arrowflux.memory;

import java.util.function.Function;

/**
 * Lays a batch's small buffers end to end in one array, as a message's body has them. This one copy
 * replaces two: trimming each buffer to size, and joining the buffers in the encoder.
 */
public final class Packing {
  /** From this size on, a buffer goes out by itself. */
  public static final int SMALL_BYTES = 8 << 10;

  private static final int MOST_PACKED_BYTES = 64 << 20;

  private int length;

  private Packing() {}

  /** Builds twice: once to measure the small buffers, and once to pack them. */
  public static <T> T pack(Function<Finish, T> build) {
    var measured = new Packing();
    T unused =
        build.apply(
            builder -> {
              measured.place(builder);
              return builder.snapshot();
            });
    byte[] packed = new byte[measured.length];
    var placed = new Packing();
    return build.apply(
        builder -> {
          int start = placed.place(builder);
          if (start < 0) {
            return builder.trimmed();
          }
          builder.snapshot().copyTo(0, packed, start, builder.length());
          return Bytes.of(packed, start, builder.length());
        });
  }

  /** Where the buffer starts, or -1 if it stays by itself. */
  private int place(BytesBuilder builder) {
    if (builder.length() == 0 || builder.length() >= SMALL_BYTES || length > MOST_PACKED_BYTES) {
      return -1;
    }
    int start = length;
    length += (int) Bytes.padded(builder.length(), BytesBuilder.ALIGNMENT);
    return start;
  }
}
