package io.arrowflux.rows.mapping;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** UUIDs, written as the {@code arrow.uuid} extension, and read from any 16 bytes or from text. */
record UuidMapping() implements Mapping {
  private static final int BYTES = 16;
  private static final int CHARACTERS = 36;

  @Override
  public DataType type() {
    return Extension.UUID.storage();
  }

  @Override
  public Metadata metadata() {
    return Extension.UUID.field("").metadata();
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    column.append(toBytes((UUID) value));
    return BYTES;
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    DataType found = field.type();
    return found.equals(type()) || found instanceof DataType.Binary
        ? ValueReader.converting(UUID.class, bytes -> fromBytes((byte[]) bytes))
        : new TextMapping(UUID.class, UuidMapping::fromText).reader(field);
  }

  static byte[] toBytes(UUID id) {
    return ByteBuffer.allocate(BYTES)
        .putLong(id.getMostSignificantBits())
        .putLong(id.getLeastSignificantBits())
        .array();
  }

  private static UUID fromBytes(byte[] bytes) {
    if (bytes.length != BYTES) {
      throw MISMATCH.because("a UUID has %d bytes, not %d", BYTES, bytes.length);
    }
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return new UUID(halves.getLong(), halves.getLong());
  }

  /** The JDK's parser also takes groups that are too short, or cuts ones that are too long. */
  private static UUID fromText(String text) {
    UUID id = UUID.fromString(text);
    if (text.length() != CHARACTERS || !id.toString().equalsIgnoreCase(text)) {
      throw new IllegalArgumentException("not a UUID");
    }
    return id;
  }
}
