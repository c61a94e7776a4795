package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Half;
import io.arrowflux.value.Interval;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The fixed-width layout: validity, and values of one size. The type says what they mean. */
public final class FixedLayout extends Layout {
  private static final long NANOS_PER_MILLI = 1_000_000;

  public final Bytes values;
  public final int width;
  private final boolean unsigned;

  public FixedLayout(
      DataType type, int length, @Nullable Bitmap validity, Bytes values, int width) {
    super(type, length, validity);
    this.values = values;
    this.width = width;
    unsigned = type instanceof DataType.Int integer && !integer.signed();
  }

  /** From the bits of values that fit the type, which is at most 8 bytes wide or a decimal. */
  public static FixedLayout of(DataType type, @Nullable Bitmap validity, long[] bits) {
    var builder = new Builder(Field.nullable("", type));
    builder.values.reserve((long) bits.length * builder.width);
    if (builder.width == Long.BYTES) {
      builder.values.append(bits, 0, bits.length);
    } else {
      for (long each : bits) {
        builder.store(each);
      }
    }
    return new FixedLayout(type, bits.length, validity, builder.values.snapshot(), builder.width);
  }

  public static FixedLayout ofDoubles(@Nullable Bitmap validity, double[] numbers) {
    var values = new BytesBuilder();
    values.append(numbers, 0, numbers.length);
    return new FixedLayout(
        DataType.FLOAT64, numbers.length, validity, values.snapshot(), Double.BYTES);
  }

  public static int widthOf(DataType type) {
    if (type instanceof DataType.Int integer) {
      return integer.bitWidth() / Byte.SIZE;
    } else if (type instanceof DataType.FloatingPoint number) {
      return number.bitWidth() / Byte.SIZE;
    } else if (type instanceof DataType.Decimal decimal) {
      return decimal.bitWidth() / Byte.SIZE;
    } else if (type instanceof DataType.Date date) {
      return date.bitWidth() / Byte.SIZE;
    } else if (type instanceof DataType.Time time) {
      return time.bitWidth() / Byte.SIZE;
    } else if (type instanceof DataType.Interval interval) {
      return Arrays.stream(partWidths(interval)).sum();
    } else if (type instanceof DataType.FixedSizeBinary binary) {
      return binary.byteWidth();
    }
    return Long.BYTES; // timestamps and durations
  }

  /** Whether a type's values are integers, or counts of a unit of time. */
  public static boolean holdsIntegers(DataType type) {
    return type instanceof DataType.Int || Counts.isCounted(type);
  }

  static Layout read(DataType type, int length, BufferSource source) {
    int width = widthOf(type);
    Bitmap validity = source.nextValidity(length);
    Bytes values = BufferSource.prefix(source.nextBuffer(), (long) length * width, "values");
    return new FixedLayout(
        type, length, validity, source.bigEndian() ? swapped(type, values, width) : values, width);
  }

  /**
   * A slot of at most 8 bytes, null or not. Of unsigned types, only uint64 can come out negative.
   */
  public long bits(int row) {
    if (width == Long.BYTES) {
      return values.getLong(row * Long.BYTES);
    }
    long signed =
        width == Integer.BYTES
            ? values.getInt(row * Integer.BYTES)
            : values.getSigned(row * width, width);
    return unsigned ? signed & ((1L << (width * Byte.SIZE)) - 1) : signed;
  }

  /** The {@link #bits} of all rows, with 0 for a null. */
  public long[] allBits() {
    long[] bits = new long[length];
    if (width == Long.BYTES) {
      values.copyTo(0, bits, 0, length);
    } else if (width == Integer.BYTES && !unsigned) {
      Bytes heap = values.onHeap();
      byte[] array = heap.array();
      for (int row = 0, at = heap.start(); row < bits.length; row++) {
        bits[row] = Bytes.intAt(array, at + row * Integer.BYTES);
      }
    } else {
      Arrays.setAll(bits, this::bits);
    }
    if (validity != null) {
      validity.forEachClear(0, length, row -> bits[row] = 0);
    }
    return bits;
  }

  /** A floating-point number of any width. */
  public double real(int row) {
    return width == Double.BYTES
        ? Double.longBitsToDouble(values.getLong(row * Double.BYTES))
        : narrowReal(row);
  }

  /** A float16 or float32. */
  public float narrowReal(int row) {
    return width == Float.BYTES
        ? Float.intBitsToFloat(values.getInt(row * Float.BYTES))
        : Half.toFloat(values.getShort(row * Short.BYTES));
  }

  /** The {@link #real} of all rows, with 0 for a null. */
  public double[] allReals() {
    double[] reals = new double[length];
    if (width == Double.BYTES) {
      values.copyTo(0, reals, 0, length);
    } else {
      Arrays.setAll(reals, this::narrowReal);
    }
    if (validity != null) {
      validity.forEachClear(0, length, row -> reals[row] = 0);
    }
    return reals;
  }

  /** Whether a decimal's unscaled value is all in {@link #lowBits}. */
  public boolean fitsLong(int row) {
    for (int word = Long.BYTES; word < width; word += Long.BYTES) {
      if (values.getLong(row * width + word) != lowBits(row) >> (Long.SIZE - 1)) {
        return false;
      }
    }
    return true;
  }

  public long lowBits(int row) {
    return values.getSigned(row * width, Math.min(width, Long.BYTES));
  }

  public BigDecimal decimal(int row) {
    int scale = ((DataType.Decimal) type).scale();
    if (fitsLong(row)) {
      return BigDecimal.valueOf(lowBits(row), scale);
    }
    byte[] bytes = values.toArray(row * width, width);
    Bytes.reverse(bytes, 0, width);
    return new BigDecimal(new BigInteger(bytes), scale);
  }

  public Interval interval(int row) {
    int at = row * width;
    return switch (((DataType.Interval) type).unit()) {
      case YEAR_MONTH -> new Interval(values.getInt(at), 0, 0);
      case DAY_TIME ->
          new Interval(0, values.getInt(at), values.getInt(at + Integer.BYTES) * NANOS_PER_MILLI);
      case MONTH_DAY_NANO ->
          new Interval(
              values.getInt(at),
              values.getInt(at + Integer.BYTES),
              values.getLong(at + Long.BYTES));
    };
  }

  /** The bytes of a slot, whatever they mean. */
  public Bytes slot(int row) {
    return values.slice(row * width, width);
  }

  public String integerText(int row) {
    return unsigned ? Long.toUnsignedString(bits(row)) : Long.toString(bits(row));
  }

  @Override
  public Bytes bytesOf(int row) {
    return type instanceof DataType.FixedSizeBinary ? slot(row) : super.bytesOf(row);
  }

  @Override
  public int repeatsUntil(int row) {
    return width == 0 && validity == null ? length : row + 1;
  }

  @Override
  public void write(BufferSink sink) {
    writeNodeAndValidity(sink);
    sink.buffer(values);
  }

  @Override
  public Layout slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new FixedLayout(
        type, count, slicedValidity, values.slice(from * width, count * width), width);
  }

  @Override
  public Bytes valuesOnly() {
    return values;
  }

  @Override
  void checkValues() {
    if (type instanceof DataType.Decimal decimal) {
      for (int row = 0; row < length; row++) {
        if (isValid(row) && decimal(row).precision() > decimal.precision()) {
          throw ArrowException.Kind.MALFORMED.because(
              "%s in row %d has more digits than %s allows", decimal(row), row, type);
        }
      }
    } else if (Counts.hasInvalidCounts(type)) {
      for (int row = 0; row < length; row++) {
        if (isValid(row) && !Counts.isValid(type, bits(row))) {
          throw ArrowException.Kind.MALFORMED.because(
              "%d in row %d is not a valid %s", bits(row), row, type);
        }
      }
    }
  }

  @Override
  long valueBytes() {
    return values.length();
  }

  @Override
  boolean hasLeasedBuffer() {
    return values.isLeased();
  }

  @Override
  void appendValueKey(int row, BytesBuilder key) {
    key.append(values, row * width, width);
  }

  @Override
  boolean hasSameBuffers(Layout other) {
    return values.hasSameContent(((FixedLayout) other).values);
  }

  private static int[] partWidths(DataType.Interval type) {
    return switch (type.unit()) {
      case YEAR_MONTH -> new int[] {Integer.BYTES};
      case DAY_TIME -> new int[] {Integer.BYTES, Integer.BYTES};
      case MONTH_DAY_NANO -> new int[] {Integer.BYTES, Integer.BYTES, Long.BYTES};
    };
  }

  private static Bytes swapped(DataType type, Bytes values, int width) {
    if (type instanceof DataType.Interval interval) {
      return values.swapped(partWidths(interval));
    }
    return type instanceof DataType.FixedSizeBinary ? values : values.swapped(width);
  }

  /** Takes values that are known to fit the type. */
  public static final class Builder extends LayoutBuilder {
    private static final int DIGITS_OF_A_LONG = 18;

    public final BytesBuilder values = new BytesBuilder();
    public final int width;

    public Builder(Field field) {
      super(field);
      width = widthOf(field.type());
    }

    /** An integer, a count, a float's bits, or a decimal's unscaled value. */
    public void appendBits(long bits) {
      store(bits);
      countValue();
    }

    /** A decimal that has the type's scale. */
    public void appendDecimal(BigDecimal scaled) {
      if (scaled.precision() <= DIGITS_OF_A_LONG) {
        appendBits(scaled.scaleByPowerOfTen(scaled.scale()).longValue());
        return;
      }
      byte[] bigEndian = scaled.unscaledValue().toByteArray();
      for (int i = 1; i <= width; i++) {
        values.appendByte(
            i <= bigEndian.length
                ? bigEndian[bigEndian.length - i]
                : bigEndian[0] >> (Byte.SIZE - 1));
      }
      countValue();
    }

    public void appendInterval(Interval value) {
      switch (((DataType.Interval) field.type()).unit()) {
        case YEAR_MONTH -> values.appendInt(value.months());
        case DAY_TIME -> {
          values.appendInt(value.days());
          values.appendInt((int) (value.nanos() / NANOS_PER_MILLI));
        }
        case MONTH_DAY_NANO -> {
          values.appendInt(value.months());
          values.appendInt(value.days());
          values.appendLong(value.nanos());
        }
      }
      countValue();
    }

    @Override
    public void addBytes(Bytes value) {
      values.append(value);
      countValue();
    }

    @Override
    public Layout build(Finish finish) {
      return new FixedLayout(
          field.type(), length(), buildValidity(finish), values.build(finish), width);
    }

    @Override
    void addEmptySlot() {
      values.appendZeros(width);
    }

    @Override
    void copySlots(Layout source, int from, int to) {
      values.append(((FixedLayout) source).values, from * width, (to - from) * width);
    }

    @Override
    void reserveSlots(int rows) {
      values.reserve((long) rows * width);
    }

    @Override
    void truncateSlots(int rows) {
      values.truncate(rows * width);
    }

    private void store(long bits) {
      if (width < Long.BYTES) {
        values.appendNumber(bits, width);
        return;
      }
      values.appendLong(bits);
      for (int done = Long.BYTES; done < width; done += Long.BYTES) {
        values.appendLong(bits >> (Long.SIZE - 1));
      }
    }
  }
}
