package io.arrowflux.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A test that runs once for each of 100 seeds, or as many as {@code -Dseeds} says. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "seed {0}")
@MethodSource("io.arrowflux.testing.Seeded$Seeds#all")
public @interface Seeded {
  /** The source of the seeds. */
  final class Seeds {
    private Seeds() {}

    static LongStream all() {
      return LongStream.range(0, Long.getLong("seeds", 100));
    }
  }
}
