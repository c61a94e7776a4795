package io.arrowflux.cli;

import java.util.function.IntPredicate;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Converters that make a number out of range bad usage, before any work starts. */
final class Numbers {
  static final int LAST_PORT = 65_535;

  private Numbers() {}

  static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return parse(text, number -> number > 0, "a number from 1 to " + Integer.MAX_VALUE);
    }
  }

  static final class Count implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return parse(text, number -> number >= 0, "a number from 0 to " + Integer.MAX_VALUE);
    }
  }

  static final class Alignment implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return parse(text, number -> number == 8 || number == 64, "8 or 64");
    }
  }

  static final class Port implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return parse(
          text, number -> number >= 0 && number <= LAST_PORT, "a port from 0 to " + LAST_PORT);
    }
  }

  private static int parse(String text, IntPredicate isAllowed, String expected) {
    var refusal = new TypeConversionException("expected " + expected + " but was '" + text + "'");
    try {
      int number = Integer.parseInt(text);
      if (!isAllowed.test(number)) {
        throw refusal;
      }
      return number;
    } catch (NumberFormatException e) {
      throw refusal;
    }
  }
}
