package io.arrowflux.compute;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.ByteStrings;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.IndirectLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.ListLayout;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Interval;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;

/**
 * Spells out a value in bytes that are the same in every layout. Their CRC-32 chooses partitions,
 * so they must never change: docs/pipelines.md has the table.
 */
public final class KeyBytes {
  private static final int NULL = 0;
  private static final int BOOLEAN = 1;
  private static final int WHOLE_NUMBER = 2;
  private static final int OTHER_NUMBER = 3;
  private static final int NOT_FINITE = 4;
  private static final int BYTES = 5;
  private static final int SECONDS = 6;
  private static final int INTERVAL = 7;
  private static final int LIST = 8;
  private static final int STRUCT = 9;

  private static final int DIGITS_OF_A_LONG = 19;

  private KeyBytes() {}

  /**
   * A row's key as a String. A hash map stays fast under hash collisions if its keys are
   * comparable, as Strings are.
   */
  public static String text(List<Layout> columns, int row) {
    var key = new BytesBuilder();
    columns.forEach(column -> append(column, row, key));
    return new String(key.snapshot().array(), 0, key.length(), StandardCharsets.ISO_8859_1);
  }

  static void append(Layout column, int row, BytesBuilder key) {
    if (column.isNull(row)) {
      key.appendByte(NULL);
    } else if (column instanceof IndirectLayout indirect) {
      append(indirect.target(row), indirect.targetRow(row), key);
    } else if (column instanceof BoolLayout bools) {
      key.appendByte(BOOLEAN);
      key.appendByte(bools.bits.get(row) ? 1 : 0);
    } else if (column instanceof FixedLayout fixed
        && !(column.type instanceof DataType.FixedSizeBinary)) {
      appendFixed(fixed, row, key);
    } else if (column instanceof ListLayout lists) {
      key.appendByte(LIST);
      key.appendInt(lists.size(row));
      for (int i = 0; i < lists.size(row); i++) {
        append(lists.elements, lists.slotStart(row) + i, key);
      }
    } else if (column instanceof StructLayout struct) {
      key.appendByte(STRUCT);
      struct.children.forEach(child -> append(child, row, key));
    } else {
      key.appendByte(BYTES);
      ByteStrings.appendKey(column.bytesOf(row), key);
    }
  }

  private static void appendFixed(FixedLayout column, int row, BytesBuilder key) {
    if (column.type instanceof DataType.FloatingPoint) {
      appendFloat(column.real(row), key);
    } else if (column.type instanceof DataType.Decimal) {
      appendNumber(column.decimal(row), key);
    } else if (column.type instanceof DataType.Interval) {
      Interval interval = column.interval(row);
      key.appendByte(INTERVAL);
      key.appendInt(interval.months());
      key.appendInt(interval.days());
      key.appendLong(interval.nanos());
    } else {
      appendCount(column.type, column.bits(row), key);
    }
  }

  private static void appendCount(DataType type, long count, BytesBuilder key) {
    if (type.equals(DataType.UINT64) && count < 0) {
      appendNumber(new BigDecimal(Long.toUnsignedString(count)), key);
    } else if (type instanceof DataType.Int) {
      appendWhole(count, key);
    } else {
      Duration time = Duration.ofNanos(Counts.nanosPerCount(type)).multipliedBy(count);
      key.appendByte(SECONDS);
      key.appendLong(time.toSeconds());
      key.appendInt(time.toNanosPart());
    }
  }

  private static void appendFloat(double value, BytesBuilder key) {
    if (!Double.isFinite(value)) {
      key.appendByte(NOT_FINITE);
      key.appendLong(Double.doubleToLongBits(value));
    } else if (value == Math.rint(value) && Math.abs(value) < 0x1p63) {
      appendWhole((long) value, key);
    } else {
      appendNumber(new BigDecimal(value), key);
    }
  }

  private static void appendNumber(BigDecimal value, BytesBuilder key) {
    BigDecimal plain = value.stripTrailingZeros();
    if (plain.scale() <= 0
        && (long) plain.precision() - plain.scale() <= DIGITS_OF_A_LONG
        && plain.toBigInteger().bitLength() < Long.SIZE) {
      appendWhole(plain.longValue(), key);
    } else {
      key.appendByte(OTHER_NUMBER);
      key.appendInt(plain.scale());
      ByteStrings.appendKey(Bytes.of(plain.unscaledValue().toString().getBytes(US_ASCII)), key);
    }
  }

  private static void appendWhole(long value, BytesBuilder key) {
    key.appendByte(WHOLE_NUMBER);
    key.appendLong(value);
  }
}
