package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Offsets;
import org.jspecify.annotations.Nullable;

/** The nodes and buffers of one message, handed out depth first as each layout asks for them. */
public interface BufferSource {
  /** Moves to the next field, and returns its length. */
  int nextNode();

  /** The current field's validity bitmap, or null if it has no nulls. */
  @Nullable Bitmap nextValidity(int length);

  /** Passes the validity buffer that unions had before format V5. */
  void skipUnionValidity();

  Bytes nextBuffer();

  /** How many data buffers the current view field has. */
  int nextVariadicCount();

  /** The dictionary with this id as it stands, or null if none was sent yet. */
  @Nullable Dictionary dictionary(long id);

  boolean bigEndian();

  boolean strict();

  /** The next buffer's first {@code count} numbers, little-endian. */
  default Bytes nextNumbers(long count, int width, String name) {
    return littleEndian(prefix(nextBuffer(), count * width, name), width);
  }

  /** The next buffer as the offsets of {@code rows} values. Their range is not yet checked. */
  default Offsets nextOffsets(int rows, int width) {
    Bytes buffer = nextBuffer();
    if (rows == 0) { // writers differ on whether no rows need one offset
      return new Offsets(Bytes.of(new byte[width]), width);
    }
    return new Offsets(littleEndian(prefix(buffer, (rows + 1L) * width, "offsets"), width), width);
  }

  static Bytes prefix(Bytes buffer, long length, String name) {
    if (buffer.length() < length) {
      throw ArrowException.Kind.MALFORMED.because(
          "the %s buffer needs %d bytes, but has %d", name, length, buffer.length());
    }
    return buffer.slice(0, (int) length);
  }

  private Bytes littleEndian(Bytes numbers, int width) {
    return bigEndian() ? numbers.swapped(width) : numbers;
  }
}
