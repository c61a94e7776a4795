package io.arrowflux.parquet;

import io.arrowflux.ArrowFlux;
import io.arrowflux.FileFormat;
import io.arrowflux.ipc.Compression;
import io.arrowflux.schema.DataType;
import io.arrowflux.testing.Sample;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * For the check against other libraries: {@code write DIR} makes random files, and {@code read DIR}
 * turns each into a stream.
 */
public final class Conversions {
  private Conversions() {}

  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createDirectories(Path.of(arguments[1]));
    if (arguments[0].equals("write")) {
      for (int seed = 0; seed < Integer.getInteger("seeds", 400); seed++) {
        Sample sample = sample(seed);
        ArrowFlux.write(folder.resolve(seed + ".arrows"), sample.stream()).block();
        options(Sample.random(seed))
            .write(folder.resolve(seed + ".parquet"), sample.stream())
            .block();
      }
      return;
    }
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        format(file.toString())
            .read(file, in -> ArrowFlux.write(Path.of(file + ".arrows"), in))
            .doOnError(error -> System.err.println(file + ": " + error))
            .onErrorComplete()
            .blockLast();
      }
    }
    for (String ending : List.of(".csv", ".ndjson")) {
      FileFormat format = format(ending);
      ArrowFlux.read(
              folder.resolve("polars.csv.arrows"),
              in -> format.write(folder.resolve("polars.csv" + ending), in))
          .blockLast();
    }
  }

  static Sample sample(long seed) {
    return Sample.of(
        seed,
        type ->
            !type.children().isEmpty()
                ? !(type instanceof DataType.Union)
                : type instanceof DataType.Dictionary || ParquetTypes.isScalar(type));
  }

  static Parquet options(Random random) {
    return Parquet.defaults()
        .withCompression(Sample.pick(random, List.of(Compression.values())))
        .withRowGroupRows(Sample.pick(random, List.of(7, 1000)))
        .withBatchRows(Sample.pick(random, List.of(1, 5, 1000)));
  }

  /** By name, since this module does not depend on the one for text. */
  private static FileFormat format(String name) throws ReflectiveOperationException {
    return name.endsWith(".parquet")
        ? Parquet.defaults()
        : (FileFormat)
            Class.forName("io.arrowflux.text." + (name.endsWith(".csv") ? "Csv" : "JsonLines"))
                .getMethod("defaults")
                .invoke(null);
  }
}
