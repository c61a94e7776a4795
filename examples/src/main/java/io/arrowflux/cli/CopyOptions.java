package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.schema.Schema;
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
      description = "Compress each buffer. Default: none.")
  private Compression compression = Compression.NONE;

  @Option(
      names = "--format",
      paramLabel = "stream|file",
      description =
          "The format to write. Default: file for a name in .arrow or .feather, else stream.")
  private @Nullable Format format;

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

  Reading reading() {
    return new Reading(
        selection.decoding(), chunkSize == null ? OptionalInt.empty() : OptionalInt.of(chunkSize));
  }

  /** Blocks while it reads the schema to conform to. */
  Function<ArrowStream, ArrowStream> reshaping() {
    Schema target =
        schemaOf == null
            ? null
            : schemaOf.read(Reading.DEFAULT, in -> Mono.just(in.schema())).blockLast();
    return in -> {
      ArrowStream conformed = target == null ? in : in.conformTo(target);
      return rows == null ? conformed : conformed.rebatch(rows);
    };
  }

  EncodeOptions encoding(Format unlessGiven) {
    return EncodeOptions.defaults()
        .withFormat(Objects.requireNonNullElse(format, unlessGiven))
        .withCompression(compression)
        .withAlignment(alignment);
  }
}
