package io.arrowflux.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes a fuzz target's seeds into a directory, as the corpus that Jazzer starts from. */
public final class Seeds {
  private Seeds() {}

  public static void write(List<byte[]> seeds, String directory) throws IOException {
    Path corpus = Files.createDirectories(Path.of(directory));
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(corpus.resolve("seed-" + i), seeds.get(i));
    }
  }
}
