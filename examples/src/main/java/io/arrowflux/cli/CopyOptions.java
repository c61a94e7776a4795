package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.FileFormat;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.parquet.Parquet;
import io.arrowflux.schema.Schema;
import io.arrowflux.text.Csv;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import reactor.core.publisher.Mono;

/**
 * The options that {@code copy}, {@code sql} and {@code echo} share: what happens between input and
 * output.
 */
final class CopyOptions {
  @Mixin private final Selection selection = new Selection();

  @Option(
      names = "--schema-of",
      paramLabel = "FILE",
      description = "Conform the rows to the schema of this stream or file.")
  private @Nullable Location schemaOf;

  @Option(
      names = "--rows",
      paramLabel = "N",
      converter = Numbers.Positive.class,
      description = "Regroup into batches of N rows.")
  private @Nullable Integer rows;

  @Option(
      names = "--compression",
      paramLabel = "none|lz4|zstd",
      description = "Compress each buffer or page. Default: none, and zstd for Parquet.")
  private @Nullable Compression compression;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "The format to write: stream, file, csv, tsv, ndjson, jsonl or parquet. Default: by DST's name.")
  private @Nullable DataFormat format;

  @Option(
      names = "--keep-formulas",
      description = "In CSV, do not escape a text that a spreadsheet would run.")
  private boolean keepFormulas;

  @Option(
      names = "--alignment",
      paramLabel = "8|64",
      converter = Numbers.Alignment.class,
      description = "Align buffers to this many bytes. Default: 64.")
  private int alignment = EncodeOptions.defaults().alignment();

  @Option(
      names = "--chunk-size",
      paramLabel = "N",
      converter = Numbers.Positive.class,
      description = "Feed the decoder N bytes at a time.")
  private @Nullable Integer chunkSize;

  private @Nullable Schema target;

  /** Blocks while it reads the schema to conform to. */
  Reading reading() {
    return selection.reading(
        chunkSize == null ? OptionalInt.empty() : OptionalInt.of(chunkSize), target());
  }

  private @Nullable Schema target() {
    if (target == null && schemaOf != null) {
      target =
          new FormatOptions()
              .applyTo(schemaOf)
              .read(Reading.DEFAULT, in -> Mono.just(in.schema()))
              .blockLast();
    }
    return target;
  }

  DataFormat format(DataFormat unlessGiven) {
    return Objects.requireNonNullElse(format, unlessGiven);
  }

  /** The target in its format, if that is not Arrow's. */
  Location formatted(Location given) {
    FileFormat plain = format(given.format()).format();
    FileFormat chosen =
        plain instanceof Csv csv
            ? csv.withFormulasEscaped(!keepFormulas)
            : plain instanceof Parquet parquet ? forParquet(parquet) : plain;
    return chosen == null ? given : new FormattedLocation(given, reading -> chosen);
  }

  private Parquet forParquet(Parquet given) {
    Parquet parquet = compression == null ? given : given.withCompression(compression);
    return rows == null ? parquet : parquet.withRowGroupRows(rows);
  }

  /** Blocks while it reads the schema to conform to. */
  Function<ArrowStream, ArrowStream> reshaping() {
    Schema schema = target();
    return in -> {
      ArrowStream conformed = schema == null ? in : in.conformTo(schema);
      return rows == null ? conformed : conformed.rebatch(rows);
    };
  }

  EncodeOptions encoding(DataFormat unlessGiven) {
    return EncodeOptions.defaults()
        .withFormat(format(unlessGiven) == DataFormat.FILE ? Format.FILE : Format.STREAM)
        .withCompression(Objects.requireNonNullElse(compression, Compression.NONE))
        .withAlignment(alignment);
  }
}
