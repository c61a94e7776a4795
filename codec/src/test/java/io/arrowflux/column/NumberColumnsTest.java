package io.arrowflux.column;

import static io.arrowflux.testing.Faults.assertMismatch;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.schema.DataType;
import io.arrowflux.testing.Plain;
import io.arrowflux.value.Half;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumberColumnsTest {
  @ParameterizedTest
  @CsvSource({
    "8, true, -128, 127",
    "8, false, 0, 255",
    "16, true, -32768, 32767",
    "16, false, 0, 65535",
    "32, true, -2147483648, 2147483647",
    "32, false, 0, 4294967295",
    "64, true, -9223372036854775808, 9223372036854775807",
    "64, false, 0, 18446744073709551615"
  })
  void integersHoldTheirWholeRangeAndNoMore(
      int bits, boolean signed, BigInteger least, BigInteger most) {
    var type = new DataType.Int(bits, signed);

    assertThat(Plain.counted(Column.of(type, least, most))).containsExactly(least, most);
    assertMismatch(() -> Column.of(type, least.subtract(BigInteger.ONE)), type + " cannot hold");
    assertMismatch(() -> Column.of(type, most.add(BigInteger.ONE)), type + " cannot hold");
  }

  @Test
  void gettersRefuseWhatTheirTypeCannotHold() {
    Column huge = Column.of(DataType.UINT64, BigInteger.TWO.pow(63), 1L << 31);

    assertThat(huge.getUnsignedLong(0)).isEqualTo(Long.MIN_VALUE);
    assertMismatch(() -> huge.getLong(0), "9223372036854775808", "getUnsignedLong");
    assertMismatch(() -> huge.getInt(1), "2147483648", "does not fit an int");
    assertMismatch(() -> huge.getDouble(1), "uint64 cannot be read as a floating-point");
    assertMismatch(() -> huge.getString(1), "cannot be read as String");
    assertMismatch(() -> Column.of(DataType.INT8, -1).getUnsignedLong(0), "unsigned");
    assertMismatch(() -> ColumnBuilder.of(DataType.INT32).appendDouble(1.5), "1.5");
  }

  @Test
  void primitiveGettersRefuseANull() {
    assertMismatch(() -> Column.of(DataType.INT64, 1, null).getLong(1), "row 1 is null");
    assertMismatch(() -> Column.of(DataType.UINT8, 1, null).getUnsignedLong(1), "row 1 is null");
    assertMismatch(() -> Column.of(DataType.FLOAT32, 1, null).getDouble(1), "row 1 is null");
    assertMismatch(() -> Column.of(DataType.BOOL, true, null).getBoolean(1), "row 1 is null");
  }

  @Test
  void everyHalfSurvivesAFloat() {
    for (int bits = 0; bits <= 0xffff; bits++) {
      float value = Half.toFloat((short) bits);
      boolean nan = (bits & 0x7fff) > 0x7c00;
      assertThat(Half.fromDouble(value)).isEqualTo(nan ? 0x7e00 : bits);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1",
    "65504, 65504",
    "65519.9, 65504",
    "2049, 2048",
    "2051, 2052",
    "0.1, 0.0999755859375",
    "6e-8, 5.9604644775390625e-8",
    "2.9e-8, 0",
    "-Infinity, -Infinity"
  })
  void halvesRoundToTheNearestAndTiesToEven(double given, double held) {
    assertThat(ColumnBuilder.of(DataType.FLOAT16).appendDouble(given).build().getDouble(0))
        .isEqualTo(held);
  }

  @Test
  void decimalsAreRescaledOnlyWithoutLoss() {
    var type = new DataType.Decimal(5, 2);

    assertThat(Column.of(type, new BigDecimal("-1.500"), 999, new BigDecimal("0E+9")).asList())
        .containsExactly(new BigDecimal("-1.50"), new BigDecimal("999.00"), new BigDecimal("0.00"));
    assertMismatch(() -> Column.of(type, new BigDecimal("1.505")), "round it first");
    assertMismatch(() -> Column.of(type, 1000), "out of range");
    assertMismatch(() -> Column.of(type, new BigDecimal("1E+999999999")), "out of range");
    assertMismatch(() -> Column.of(type, "1.5"), "String");
  }

  @ParameterizedTest
  @CsvSource({"9, 32", "18, 64", "38, 128", "76, 256"})
  void decimalsHoldAllTheirDigits(int precision, int bits) {
    var most = new BigDecimal("9".repeat(precision));

    assertThat(Column.of(new DataType.Decimal(precision, 0, bits), most, most.negate()).asList())
        .containsExactly(most, most.negate());
  }

  @Test
  void noFiniteNumberBecomesInfinite() {
    assertMismatch(() -> ColumnBuilder.of(DataType.FLOAT16).appendDouble(65520), "out of range");
    assertMismatch(() -> ColumnBuilder.of(DataType.FLOAT32).appendDouble(-1e300), "out of range");
  }
}
