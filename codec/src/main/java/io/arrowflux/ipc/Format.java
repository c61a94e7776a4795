package io.arrowflux.ipc;

/** What the encoder writes. The decoder reads both without being told. */
public enum Format {
  /** The streaming format ({@code .arrows}). */
  STREAM,
  /** The file format ({@code .arrow}, {@code .feather}), with a footer for random access. */
  FILE
}
