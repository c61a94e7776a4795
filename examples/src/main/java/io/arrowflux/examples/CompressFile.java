package io.arrowflux.examples;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import java.nio.file.Path;

/** Rewrites an Arrow stream or file of any size as a ZSTD-compressed file. */
public final class CompressFile {
  private CompressFile() {}

  /** Arguments: the path to read, and the path to write. */
  public static void main(String[] args) {
    var options =
        EncodeOptions.defaults().withFormat(Format.FILE).withCompression(Compression.ZSTD);
    ArrowFlux.read(Path.of(args[0]), in -> ArrowFlux.write(Path.of(args[1]), in, options))
        .blockLast();
  }
}
