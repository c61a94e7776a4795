package io.arrowflux.handmade;

import io.arrowflux.schema.DataType;
import java.nio.ByteBuffer;
import java.util.List;

/** The format's buffers for each type, written down apart from the code under test. */
public final class RawLayouts {
  private RawLayouts() {}

  /** The width of the offsets that have one more entry than there are rows, or 0. */
  public static int offsetWidth(DataType type) {
    if (List.of(DataType.UTF8, DataType.BINARY).contains(type) || type instanceof DataType.MapOf) {
      return 4;
    } else if (type instanceof DataType.ListOf list) {
      return list.large() ? 8 : 4;
    }
    return List.of(DataType.LARGE_UTF8, DataType.LARGE_BINARY).contains(type) ? 8 : 0;
  }

  static boolean hasViews(DataType type) {
    return List.of(DataType.UTF8_VIEW, DataType.BINARY_VIEW).contains(type);
  }

  static int bufferCount(DataType type) {
    if (type instanceof DataType.Null || type instanceof DataType.RunEndEncoded) {
      return 0;
    } else if (type instanceof DataType.Union union) {
      return union.dense() ? 2 : 1;
    } else if (type instanceof DataType.Struct || type instanceof DataType.FixedSizeList) {
      return 1;
    }
    boolean hasData = offsetWidth(type) > 0 && type.children().isEmpty();
    return hasData || type instanceof DataType.ListView ? 3 : 2;
  }

  /** From little-endian to big-endian. */
  static void swap(RawStream.Array array) {
    DataType type = array.type();
    if (hasViews(type)) {
      ByteBuffer views = Wire.view(array.buffer(1));
      for (int at = 0; at < views.limit(); at += 16) {
        for (int part : views.getInt(at) > 12 ? List.of(0, 8, 12) : List.of(0)) {
          views.putInt(at + part, Integer.reverseBytes(views.getInt(at + part)));
        }
      }
    } else if (type instanceof DataType.ListView list) {
      swap(array.buffer(1), List.of(list.large() ? 8 : 4));
      swap(array.buffer(2), List.of(list.large() ? 8 : 4));
    } else if (bufferCount(type) > 1) {
      swap(array.buffer(1), partWidths(type));
    }
  }

  private static List<Integer> partWidths(DataType type) {
    if (type instanceof DataType.Interval interval) {
      return interval.unit() == DataType.Interval.Unit.MONTH_DAY_NANO
          ? List.of(4, 4, 8)
          : List.of(4);
    }
    return List.of(offsetWidth(type) > 0 ? offsetWidth(type) : bitWidth(type) / 8);
  }

  private static int bitWidth(DataType type) {
    if (type instanceof DataType.Dictionary dictionary) {
      return dictionary.indices().bitWidth();
    } else if (type instanceof DataType.Int integer) {
      return integer.bitWidth();
    } else if (type instanceof DataType.Decimal decimal) {
      return decimal.bitWidth();
    } else if (type instanceof DataType.FloatingPoint number) {
      return number.bitWidth();
    } else if (type instanceof DataType.Time time) {
      return time.bitWidth();
    } else if (type instanceof DataType.Union || type.equals(DataType.DATE32)) {
      return 32;
    }
    return type instanceof DataType.Bool || type instanceof DataType.FixedSizeBinary ? 8 : 64;
  }

  private static void swap(byte[] buffer, List<Integer> widths) {
    byte[] before = buffer.clone();
    for (int at = 0, part = 0; at < buffer.length; part++) {
      int width = widths.get(part % widths.size());
      for (int i = 0; i < width; i++) {
        buffer[at + i] = before[at + width - 1 - i];
      }
      at += width;
    }
  }
}
