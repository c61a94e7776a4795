package io.arrowflux.rows.mapping;

import io.arrowflux.schema.TimeUnit;
import java.lang.reflect.AnnotatedElement;
import org.jspecify.annotations.Nullable;

/** What the user's annotation says about a property. */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record Overrides(
    String name,
    int precision,
    int scale,
    TimeUnit unit,
    String zone,
    String extension,
    int[] shape) {
  private static final int PRECISION = 38;
  private static final int SCALE = 18;
  static final Overrides NONE =
      new Overrides("", PRECISION, SCALE, TimeUnit.NANOSECOND, "", "", new int[0]);

  /** Gives a member's overrides, or null if it has no annotation. */
  public interface Finder {
    @Nullable Overrides on(AnnotatedElement member);
  }
}
