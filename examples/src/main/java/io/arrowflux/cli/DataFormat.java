package io.arrowflux.cli;

import io.arrowflux.FileFormat;
import io.arrowflux.parquet.Parquet;
import io.arrowflux.text.Csv;
import io.arrowflux.text.JsonLines;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/** The formats of SRC and DST. A path's ending chooses one, in any letter case. */
enum DataFormat {
  STREAM,
  FILE,
  CSV,
  TSV,
  NDJSON,
  JSONL,
  PARQUET;

  /** Readers such as pandas and Polars go by the name too, and take only the one format. */
  static DataFormat of(Path path) {
    String name = path.toString().toUpperCase(Locale.ROOT);
    if (name.matches(".*\\.(CSV|TSV|JSONL?|NDJSON)\\.(GZ|ZST|BZ2|XZ|ZIP)")) {
      throw new TypeConversionException(
          "'" + path + "' is packed; use a pipe, with - in its place and --from or --format");
    }
    String ending = name.substring(name.lastIndexOf('.') + 1);
    return switch (name.contains(".") ? ending : "") {
      case "ARROW", "FEATHER" -> FILE;
      case "JSON" -> JSONL;
      case "CSV", "TSV", "NDJSON", "JSONL", "PARQUET" -> valueOf(ending);
      default -> STREAM;
    };
  }

  /** With its default options. Null for Arrow's own two. */
  @Nullable FileFormat format() {
    return switch (this) {
      case STREAM, FILE -> null;
      case CSV -> Csv.defaults();
      case TSV -> Csv.defaults().withSeparator('\t');
      case NDJSON, JSONL -> JsonLines.defaults();
      case PARQUET -> Parquet.defaults();
    };
  }
}
