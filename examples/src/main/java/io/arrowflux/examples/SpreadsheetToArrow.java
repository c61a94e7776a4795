package io.arrowflux.examples;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.text.Csv;
import java.nio.file.Path;

/** Turns a CSV file, as a spreadsheet saves it in any country, into an Arrow file. */
public final class SpreadsheetToArrow {
  private SpreadsheetToArrow() {}

  /** Arguments: the path to read, and the path to write. */
  public static void main(String[] args) {
    EncodeOptions file = EncodeOptions.defaults().withFormat(Format.FILE);
    Csv.defaults()
        .read(Path.of(args[0]), in -> ArrowFlux.write(Path.of(args[1]), in, file))
        .blockLast();
  }
}
