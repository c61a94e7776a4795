package io.arrowflux.column;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.schema.DataType;
import java.math.BigDecimal;
import java.time.Duration;

/**
 * Spells out a value in bytes that are the same in every layout. Their CRC-32 chooses partitions,
 * so they must never change: docs/pipelines.md has the table.
 */
final class KeyBytes {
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

  static void append(Column column, int row, BytesBuilder key) {
    if (column.isNull(row)) {
      key.appendByte(NULL);
    } else if (column instanceof IndirectColumn indirect) {
      append(indirect.target(row), indirect.targetRow(row), key);
    } else if (column instanceof BoolColumn) {
      key.appendByte(BOOLEAN);
      key.appendByte(column.getBoolean(row) ? 1 : 0);
    } else if (column instanceof IntegerColumn integers) {
      appendCount(column.type, integers.bits(row), key);
    } else if (column instanceof FloatColumn) {
      appendFloat(column.getDouble(row), key);
    } else if (column instanceof DecimalColumn decimals) {
      appendNumber(decimals.value(row), key);
    } else if (column instanceof IntervalColumn) {
      var interval = (CalendarInterval) column.value(row);
      key.appendByte(INTERVAL);
      key.appendInt(interval.months());
      key.appendInt(interval.days());
      key.appendLong(interval.nanos());
    } else if (column instanceof ListColumn lists) {
      key.appendByte(LIST);
      key.appendInt(lists.size(row));
      for (int i = 0; i < lists.size(row); i++) {
        append(lists.elements, lists.slotStart(row) + i, key);
      }
    } else if (column instanceof StructColumn struct) {
      key.appendByte(STRUCT);
      struct.children.forEach(child -> append(child, row, key));
    } else {
      key.appendByte(BYTES);
      ByteStrings.appendKey(column.bytesOf(row), key);
    }
  }

  private static void appendCount(DataType type, long count, BytesBuilder key) {
    if (type.equals(DataType.UINT64) && count < 0) {
      appendNumber(new BigDecimal(Long.toUnsignedString(count)), key);
    } else if (type instanceof DataType.Int) {
      appendWhole(count, key);
    } else {
      Duration time = Duration.ofNanos(Temporals.nanosPerCount(type)).multipliedBy(count);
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
