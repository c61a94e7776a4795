package io.arrowflux.rows;

import io.arrowflux.schema.TimeUnit;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Overrides how a property maps to a column. It goes on a record's component, on a bean's field,
 * getter or setter, or on a constructor's parameter. All but the name also apply to the elements,
 * keys and values of a collection.
 *
 * <pre>{@code
 * record Trade(@ArrowField(name = "px", scale = 4) BigDecimal price) {}
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({
  ElementType.RECORD_COMPONENT,
  ElementType.FIELD,
  ElementType.METHOD,
  ElementType.PARAMETER
})
public @interface ArrowField {
  /** The column's name. Empty stands for the component's own. */
  String name() default "";

  /** How many digits a decimal is written with, up to 76. Over 38 takes a decimal256. */
  int precision() default 38;

  /** How many of a BigDecimal's digits come after the point. */
  int scale() default 18;

  /**
   * What a timestamp, time or duration is written in. Nanoseconds hold all of {@code
   * Instant.now()}, but only the years 1678 to 2261; microseconds reach 290,000 years from 1970.
   */
  TimeUnit unit() default TimeUnit.NANOSECOND;

  /**
   * The time zone that instants are written with, and in which a column without one is read as
   * instants. If empty, instants are written with UTC, and reading them from a column without a
   * zone is an error.
   */
  String zone() default "";

  /**
   * The extension type that is written: {@code "arrow.json"} for a String, or {@code "arrow.bool8"}
   * for a boolean. Reading either type does not need this setting.
   */
  String extension() default "";

  /**
   * Writes an array or list of numbers as a fixed-shape tensor. The Java value is either flat, in
   * row-major order, or nested with one level for each dimension.
   */
  int[] shape() default {};
}
