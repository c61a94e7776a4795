package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.schema.DataType;

/** What the two layouts for text and bytes of varying length have in common. */
public final class ByteStrings {
  private ByteStrings() {}

  public static boolean isText(DataType type) {
    return type instanceof DataType.Utf8;
  }

  public static void appendKey(Bytes value, BytesBuilder key) {
    key.appendInt(value.length());
    key.append(value);
  }

  public static ArrowException notUtf8(int row) {
    return ArrowException.Kind.MALFORMED.because("row %d is not valid UTF-8", row);
  }
}
