package io.arrowflux.memory;

/** How a builder's bytes become a column's buffer. */
@FunctionalInterface
public interface Finish {
  /** Shares the builder's array, for a builder that goes on. */
  Finish SNAPSHOT = BytesBuilder::snapshot;

  /** Gives up the builder's spare capacity first. */
  Finish TRIM = BytesBuilder::trimmed;

  Bytes apply(BytesBuilder builder);
}
