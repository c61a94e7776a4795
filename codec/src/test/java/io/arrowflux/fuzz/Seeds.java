package io.arrowflux.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes a target's seeds into a directory, as the corpus that Jazzer starts from. */
public final class Seeds {
  private Seeds() {}

  /** Takes the target's name and the directory. */
  public static void main(String[] arguments) throws IOException {
    Path corpus = Files.createDirectories(Path.of(arguments[1]));
    List<byte[]> seeds =
        switch (arguments[0]) {
          case "FlatReader" -> FlatReaderTarget.seeds();
          case "Lz4" -> Lz4Target.seeds();
          case "Stream" -> StreamTarget.seeds();
          default -> throw new IllegalArgumentException("no fuzz target is named " + arguments[0]);
        };
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(corpus.resolve("seed-" + i), seeds.get(i));
    }
  }
}
