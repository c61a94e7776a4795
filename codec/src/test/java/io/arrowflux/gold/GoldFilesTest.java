package io.arrowflux.gold;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Edge;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The integration files of apache/arrow-testing, whose {@code data} folder the variable names. */
@EnabledIfEnvironmentVariable(named = "ARROW_TEST_DATA", matches = ".+")
class GoldFilesTest {
  private static final String JSON = ".json.gz";

  private record Decoded(Schema schema, List<RecordBatch> batches) {
    static Mono<Decoded> of(ArrowStream in) {
      return in.batches().collectList().map(batches -> new Decoded(in.schema(), batches));
    }
  }

  static List<String> names() throws IOException {
    try (Stream<Path> paths = Files.walk(folder())) {
      return paths
          .map(path -> folder().relativize(path).toString())
          .filter(name -> name.endsWith(JSON))
          .map(name -> name.substring(0, name.length() - JSON.length()))
          .sorted()
          .toList();
    }
  }

  @Test
  void allAreThere() throws IOException {
    assertThat(names()).hasSizeGreaterThanOrEqualTo(91);
  }

  @ParameterizedTest
  @MethodSource("names")
  void streamAndFileMatchTheirJsonHoweverTheyArrive(String name) throws IOException {
    var gold = new GoldValues(folder().resolve(name + JSON));
    Schema schema = GoldSchema.comparable(gold.schema());
    List<List<List<Object>>> values = gold.batches();

    for (String suffix : List.of(".stream", ".arrow_file")) {
      ways(folder().resolve(name + suffix))
          .forEach(
              (way, result) -> {
                Decoded decoded = result.single().block(Streams.PATIENCE);
                assertThat(GoldSchema.comparable(decoded.schema))
                    .as("%s %s", suffix, way)
                    .isEqualTo(schema);
                assertThat(
                        decoded.batches.stream()
                            .map(batch -> batch.columns().stream().map(Plain::counted).toList())
                            .toList())
                    .as("%s %s", suffix, way)
                    .isEqualTo(values);
              });
    }
  }

  private static Map<String, Flux<Decoded>> ways(Path path) throws IOException {
    byte[] bytes = Files.readAllBytes(path);
    Map<String, Flux<Decoded>> ways = new LinkedHashMap<>();
    for (Chunker chunker : Chunker.values()) {
      ways.put(chunker.name(), ArrowFlux.decode(chunker.cut(bytes), Decoded::of));
    }
    for (Edge edge : Edge.values()) {
      ways.put(
          edge.name(),
          edge.decode(Chunker.RANDOM.cut(bytes), DecodeOptions.defaults(), Decoded::of));
    }
    ways.put(
        "zero-copy",
        ArrowFlux.decode(
            Chunker.RANDOM.cut(bytes), DecodeOptions.defaults().withZeroCopy(true), Decoded::of));
    ways.put("by path", ArrowFlux.read(path, Decoded::of));
    ways.put(
        "encoded again", ArrowFlux.decode(ArrowFlux.read(path, ArrowFlux::encode), Decoded::of));
    return ways;
  }

  private static Path folder() {
    return Path.of(System.getenv("ARROW_TEST_DATA"), "arrow-ipc-stream", "integration");
  }
}
