package io.arrowflux.value;

import java.util.Objects;

/** A value would change in a conversion. The caller knows the field and the row, and reports it. */
public final class Misfit extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The reason completes "the value does not fit: ...". It is empty if nothing can be added. */
  public Misfit(String reason) {
    super(reason, null, false, false);
  }

  /** The value is of another kind, such as a date where a number is wanted. */
  public static Misfit otherKind() {
    return new Misfit("");
  }

  static Misfit outOfRange() {
    return new Misfit("it is out of range");
  }

  static Misfit needsRounding() {
    return new Misfit("it has too many digits; round it first");
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }

  /** The reason after a colon, or nothing. */
  public String suffix() {
    String reason = getMessage();
    return reason.isEmpty() ? "" : ": " + reason;
  }
}
