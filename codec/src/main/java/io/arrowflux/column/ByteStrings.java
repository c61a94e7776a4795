package io.arrowflux.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Utf8;
import io.arrowflux.schema.DataType;

/** What the two layouts for text and bytes of varying length have in common. */
final class ByteStrings {
  private ByteStrings() {}

  static boolean isText(DataType type) {
    return type instanceof DataType.Utf8;
  }

  static Object natural(DataType type, Bytes data, int start, int size) {
    return isText(type) ? data.getString(start, size) : data.toArray(start, size);
  }

  /** The bytes of a value that a builder was given. They are valid only during the append. */
  static Bytes bytesFor(ColumnBuilder builder, Object value) {
    boolean text = isText(builder.field.type());
    if (text && value instanceof CharSequence characters) {
      return Bytes.of(characters.toString().getBytes(UTF_8));
    }
    if (!(value instanceof byte[] array)) {
      throw builder.cannotHold(value);
    }
    return checked(builder, Bytes.of(array));
  }

  static Bytes checked(ColumnBuilder builder, Bytes value) {
    if (isText(builder.field.type()) && !Utf8.isValid(value, 0, value.length())) {
      throw builder.cannotHold("bytes that are not UTF-8", "");
    }
    return value;
  }

  static void appendKey(Bytes value, BytesBuilder key) {
    key.appendInt(value.length());
    key.append(value);
  }

  static ArrowException notUtf8(int row) {
    return ArrowException.Kind.MALFORMED.because("row %d is not valid UTF-8", row);
  }
}
