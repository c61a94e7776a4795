package io.arrowflux.sql.load;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.column.Column;
import io.arrowflux.column.Layouts;
import io.arrowflux.layout.Layout;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Numbers;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Encodes rows for PostgreSQL's COPY in its binary format. */
final class BinaryCopy {
  private static final byte[] HEADER =
      "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);

  /** PostgreSQL counts from the start of 2000. */
  private static final int EPOCH_DAYS = 10_957;

  private static final long EPOCH_MICROS = EPOCH_DAYS * 86_400_000_000L;
  private static final int DIGITS_PER_GROUP = 4;
  private static final short NEGATIVE = 0x4000;

  /** The most that a value of a fixed size takes, with its length. */
  private static final int FIXED_BYTES = 24;

  private enum Form {
    BOOLEAN,
    INT2,
    INT4,
    INT8,
    FLOAT4,
    FLOAT8,
    BYTES,
    JSONB,
    DATE,
    TIMESTAMP,
    INTERVAL,
    NUMERIC
  }

  private final List<ColumnFit> fits;
  private final Form[] forms;

  private BinaryCopy(List<ColumnFit> fits, Form[] forms) {
    this.fits = fits;
    this.forms = forms;
  }

  /** Null if a column has no binary form here. */
  static @Nullable BinaryCopy of(List<ColumnFit> fits) {
    Form[] forms =
        fits.stream().map(BinaryCopy::formOf).filter(Objects::nonNull).toArray(Form[]::new);
    return forms.length == fits.size() ? new BinaryCopy(fits, forms) : null;
  }

  ByteBuffer encode(List<Column> values, long firstRow) {
    Column[] columns = values.toArray(Column[]::new);
    Layout[] layouts = values.stream().map(Layouts::of).toArray(Layout[]::new);
    int rows = columns[0].length();
    long size =
        HEADER.length
            + (rows + 1L) * (Short.BYTES + (long) Integer.BYTES * columns.length)
            + values.stream().mapToLong(Column::byteSize).sum();
    ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(size + FIXED_BYTES)).put(HEADER);
    for (int row = 0; row < rows; row++) {
      out = withRoom(out, Short.BYTES).putShort((short) columns.length);
      for (int i = 0; i < columns.length; i++) {
        try {
          out = withRoom(out, FIXED_BYTES);
          out = layouts[i].isNull(row) ? out.putInt(-1) : put(out, forms[i], columns[i], row);
        } catch (Misfit e) {
          throw fits.get(i).unfit(firstRow + row, e);
        }
      }
    }
    return withRoom(out, Short.BYTES).putShort((short) -1).flip();
  }

  private static @Nullable Form formOf(ColumnFit fit) {
    DataType type = fit.stored.type();
    return switch (fit.target.type().name().replaceFirst("^interval .*", "interval")) {
      case "boolean" -> Form.BOOLEAN;
      case "smallint" -> Form.INT2;
      case "integer" -> Form.INT4;
      case "bigint", "time without time zone" -> Form.INT8;
      case "real" -> Form.FLOAT4;
      case "double precision" -> Form.FLOAT8;
      case "text", "character varying", "character", "json", "bytea" -> Form.BYTES;
      case "uuid" -> type instanceof DataType.Utf8 ? null : Form.BYTES;
      case "jsonb" -> Form.JSONB;
      case "date" -> Form.DATE;
      case "timestamp without time zone", "timestamp with time zone" -> Form.TIMESTAMP;
      case "interval" -> Form.INTERVAL;
      case "numeric" ->
          type instanceof DataType.Decimal || type instanceof DataType.Int ? Form.NUMERIC : null;
      default -> null;
    };
  }

  private static ByteBuffer put(ByteBuffer out, Form form, Column column, int row) {
    return switch (form) {
      case BOOLEAN -> out.putInt(1).put((byte) (column.getBoolean(row) ? 1 : 0));
      case INT2 -> out.putInt(Short.BYTES).putShort((short) column.getLong(row));
      case INT4 -> out.putInt(Integer.BYTES).putInt((int) column.getLong(row));
      case INT8 -> out.putInt(Long.BYTES).putLong(column.getLong(row));
      case FLOAT4 -> out.putInt(Float.BYTES).putFloat((float) column.getDouble(row));
      case FLOAT8 -> out.putInt(Double.BYTES).putDouble(column.getDouble(row));
      case BYTES -> {
        Bytes value = Layouts.of(column).bytesOf(row);
        yield putBytes(out.putInt(value.length()), value);
      }
      case JSONB -> {
        Bytes value = Layouts.of(column).bytesOf(row);
        yield putBytes(out.putInt(1 + value.length()).put((byte) 1), value);
      }
      case DATE ->
          out.putInt(Integer.BYTES)
              .putInt((int) since(EPOCH_DAYS, column.getLong(row), Integer.MIN_VALUE));
      case TIMESTAMP ->
          out.putInt(Long.BYTES).putLong(since(EPOCH_MICROS, column.getLong(row), Long.MIN_VALUE));
      case INTERVAL -> {
        CalendarInterval interval = Objects.requireNonNull(column.get(row, CalendarInterval.class));
        yield out.putInt(16)
            .putLong(interval.nanos() / 1_000)
            .putInt(interval.days())
            .putInt(interval.months());
      }
      case NUMERIC ->
          putNumeric(out, Numbers.toDecimal((Number) Objects.requireNonNull(column.get(row))));
    };
  }

  /**
   * Rebases a count from 1970 to PostgreSQL's epoch. The result must be above {@code least}, which
   * PostgreSQL reads as minus infinity.
   */
  private static long since(long epoch, long count, long least) {
    if (count <= least + epoch) {
      throw new Misfit("it is out of range");
    }
    return count - epoch;
  }

  private static ByteBuffer putBytes(ByteBuffer before, Bytes value) {
    ByteBuffer out = withRoom(before, value.length());
    value.copyTo(0, out.array(), out.arrayOffset() + out.position(), value.length());
    return out.position(out.position() + value.length());
  }

  /**
   * Writes a numeric: a header that has the weight of the first group, and then groups of four
   * decimal digits, aligned at the point.
   */
  private static ByteBuffer putNumeric(ByteBuffer before, BigDecimal number) {
    int scale = Math.max(0, number.scale());
    int fractionGroups = (scale + DIGITS_PER_GROUP - 1) / DIGITS_PER_GROUP;
    String digits =
        number
            .abs()
            .movePointRight(fractionGroups * DIGITS_PER_GROUP)
            .toBigIntegerExact()
            .toString();
    int groups = (digits.length() + DIGITS_PER_GROUP - 1) / DIGITS_PER_GROUP;
    ByteBuffer out = withRoom(before, FIXED_BYTES + Short.BYTES * groups);
    out.putInt(Short.BYTES * (4 + groups))
        .putShort((short) groups)
        .putShort((short) (groups - fractionGroups - 1))
        .putShort(number.signum() < 0 ? NEGATIVE : 0)
        .putShort((short) scale);
    for (int end = digits.length() - (groups - 1) * DIGITS_PER_GROUP;
        end <= digits.length();
        end += DIGITS_PER_GROUP) {
      out.putShort((short) Integer.parseInt(digits, Math.max(0, end - DIGITS_PER_GROUP), end, 10));
    }
    return out;
  }

  private static ByteBuffer withRoom(ByteBuffer out, int bytes) {
    return out.remaining() >= bytes
        ? out
        : ByteBuffer.allocate(Math.toIntExact(out.capacity() * 3L / 2 + bytes)).put(out.flip());
  }
}
