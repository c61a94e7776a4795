package io.arrowflux.compression;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.handmade.ChildJvm;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.testing.Streams;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WithoutZstdTest {
  @Test
  void theRestWorksAndTheErrorSaysWhatToAdd(@TempDir Path directory) throws Exception {
    Path zstd = directory.resolve("zstd.arrows");
    Files.write(zstd, Child.encode(Compression.ZSTD));

    List<String> printed =
        ChildJvm.run(
            directory, "64m", jar -> !jar.contains("zstd-jni"), Child.class, zstd.toString());

    assertThat(printed).contains("available: false", "NONE: 1000 rows", "LZ4: 1000 rows");
    assertThat(printed)
        .filteredOn(line -> line.startsWith("unsupported: "))
        .hasSize(3)
        .allSatisfy(line -> assertThat(line).contains("add com.github.luben:zstd-jni"));
  }

  static final class Child {
    private Child() {}

    public static void main(String[] arguments) {
      System.out.println("available: " + Compression.ZSTD.isAvailable());
      for (Compression compression : Compression.values()) {
        print(compression.name(), () -> Streams.decode(encode(compression)));
      }
      for (int attempt = 0; attempt < 2; attempt++) {
        print("read", () -> Streams.all(ArrowFlux.read(Path.of(arguments[0]))));
      }
    }

    static byte[] encode(Compression compression) {
      return Streams.encode(
          EncodeOptions.defaults().withCompression(compression), Streams.numbers(0, 1000));
    }

    private static void print(String name, Supplier<List<RecordBatch>> batches) {
      try {
        System.out.println(name + ": " + batches.get().get(0).rowCount() + " rows");
      } catch (ArrowException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
