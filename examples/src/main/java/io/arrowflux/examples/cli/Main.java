package io.arrowflux.examples.cli;

/** Keeps scripts working that name this class. */
public final class Main {
  private Main() {}

  /** Runs {@link io.arrowflux.cli.Main}. */
  public static void main(String[] args) {
    io.arrowflux.cli.Main.main(args);
  }
}
