package io.arrowflux.compute;

import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.ByteStrings;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.IndirectLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Utf8;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Floats;
import io.arrowflux.value.Interval;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Numbers;
import io.arrowflux.value.Texts;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Reads and appends single values that have no children, as Java objects. */
public final class Scalars {
  /**
   * Appends a value that is not null. One that would change is a {@link Misfit}, and adds nothing.
   */
  public interface Appender {
    void append(LayoutBuilder target, Object value);
  }

  private Scalars() {}

  /** The value of a row that is not null, in a layout that is neither nested nor encoded. */
  public static Object get(Layout layout, int row) {
    DataType type = layout.type;
    if (type instanceof DataType.Utf8) {
      return text(layout, row);
    } else if (layout instanceof BoolLayout bools) {
      return bools.bits.get(row);
    } else if (!(layout instanceof FixedLayout) || type instanceof DataType.FixedSizeBinary) {
      return layout.bytesOf(row).toArray();
    }
    var fixed = (FixedLayout) layout;
    if (type instanceof DataType.Int integer) {
      return integer(integer, fixed.bits(row));
    } else if (type instanceof DataType.FloatingPoint) {
      return fixed.width == Double.BYTES
          ? (Object) fixed.real(row)
          : (Object) fixed.narrowReal(row);
    } else if (type instanceof DataType.Decimal) {
      return fixed.decimal(row);
    }
    return type instanceof DataType.Interval
        ? fixed.interval(row)
        : Counts.toValue(type, fixed.bits(row));
  }

  /** The text in a row that is not null. */
  public static String text(Layout layout, int row) {
    String text;
    if (layout instanceof BinaryLayout binary) {
      int start = binary.offsets.get(row);
      text = Utf8.decode(binary.data, start, binary.offsets.get(row + 1) - start);
    } else {
      Bytes bytes = layout.bytesOf(row);
      text = Utf8.decode(bytes, 0, bytes.length());
    }
    if (text == null) {
      throw ByteStrings.notUtf8(row);
    }
    return text;
  }

  /** The boolean in a row that is not null, however it is encoded. */
  public static boolean bool(Layout layout, int row) {
    if (layout instanceof BoolLayout bools) {
      return bools.bits.get(row);
    } else if (layout instanceof IndirectLayout indirect) {
      return bool(indirect.target(row), indirect.targetRow(row));
    }
    throw layout.cannotRead("a boolean");
  }

  /** The appender does not convert between text and numbers. Only an explicit cast does that. */
  public static Appender appender(DataType type, RoundingMode rounding) {
    if (type instanceof DataType.Int integer) {
      return (target, value) ->
          fixed(target).appendBits(Numbers.toInteger(number(value), integer, rounding));
    } else if (type instanceof DataType.FloatingPoint real) {
      int bits = real.bitWidth();
      return (target, value) ->
          fixed(target)
              .appendBits(Floats.toBits(Floats.toFloat(number(value), bits, rounding), bits));
    } else if (type instanceof DataType.Decimal decimal) {
      return (target, value) ->
          fixed(target).appendDecimal(Numbers.toDecimal(number(value), decimal, rounding));
    } else if (Counts.isCounted(type)) {
      return (target, value) -> fixed(target).appendBits(count(value, type, rounding));
    } else if (type instanceof DataType.Interval interval) {
      return (target, value) ->
          fixed(target).appendInterval(Interval.of(value).fittedTo(interval, rounding));
    } else if (type instanceof DataType.Bool) {
      return (target, value) ->
          ((BoolLayout.Builder) target).appendBoolean(as(Boolean.class, value));
    } else if (type instanceof DataType.Utf8) {
      return Scalars::appendText;
    } else if (type instanceof DataType.FixedSizeBinary binary) {
      return (target, value) -> target.addBytes(ofWidth(bytes(value), binary.byteWidth()));
    } else if (type instanceof DataType.Binary) {
      return (target, value) -> target.addBytes(bytes(value));
    }
    return (target, value) -> {
      throw Misfit.otherKind();
    };
  }

  private static Object integer(DataType.Int type, long bits) {
    if (type.bitWidth() < Integer.SIZE || type.equals(DataType.INT32)) {
      return (int) bits;
    }
    return type.equals(DataType.UINT64)
        ? new BigInteger(Long.toUnsignedString(bits))
        : (Object) bits;
  }

  /** An integer is taken as the count itself. */
  private static long count(Object value, DataType type, RoundingMode rounding) {
    return Numbers.isLong(value) || value instanceof BigInteger
        ? Counts.valid(type, Numbers.toInteger((Number) value, DataType.INT64, rounding))
        : Counts.of(value, type, rounding);
  }

  private static void appendText(LayoutBuilder target, Object value) {
    if (value instanceof CharSequence characters) {
      String text = characters.toString();
      if (!(target instanceof BinaryLayout.Builder binary && binary.appendAscii(text))) {
        target.addBytes(Bytes.of(Texts.utf8(text)));
      }
      return;
    }
    Bytes bytes = bytes(value);
    if (!Utf8.isValid(bytes, 0, bytes.length())) {
      throw new Misfit("it is not UTF-8");
    }
    target.addBytes(bytes);
  }

  private static Bytes ofWidth(Bytes value, int width) {
    if (value.length() != width) {
      throw new Misfit("it has " + value.length() + " bytes");
    }
    return value;
  }

  private static Bytes bytes(Object value) {
    return value instanceof Bytes bytes ? bytes : Bytes.of(as(byte[].class, value));
  }

  private static Number number(Object value) {
    return as(Number.class, value);
  }

  private static <T> T as(Class<T> wanted, Object value) {
    if (!wanted.isInstance(value)) {
      throw Misfit.otherKind();
    }
    return wanted.cast(value);
  }

  private static FixedLayout.Builder fixed(LayoutBuilder target) {
    return (FixedLayout.Builder) target;
  }
}
