package io.arrowflux.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.transport.StreamListener;
import io.arrowflux.transport.TransportOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

class PropertiesTest {
  private static final String[] ALL = {
    "arrowflux.max-message-size=4GB",
    "arrowflux.max-memory-size=6GB",
    "arrowflux.max-memory-wait=7s",
    "arrowflux.max-partial-size=5GB",
    "arrowflux.stall-timeout=7s",
    "arrowflux.require-end-marker=false",
    "arrowflux.decoding.max-metadata-size=1KB",
    "arrowflux.decoding.max-body-size=2KB",
    "arrowflux.decoding.max-dictionary-size=3KB",
    "arrowflux.decoding.max-nesting-depth=5",
    "arrowflux.decoding.strict=true",
    "arrowflux.encoding.format=file",
    "arrowflux.encoding.compression=zstd",
    "arrowflux.encoding.alignment=8",
    "arrowflux.encoding.dictionary-deltas=true"
  };

  private final ApplicationContextRunner runner =
      new ApplicationContextRunner()
          .withConfiguration(AutoConfigurations.of(ArrowAutoConfiguration.class));

  @Test
  void eachPropertySetsItsOption() {
    TransportOptions expected =
        TransportOptions.defaults()
            .withMaxMessageBytes(Integer.MAX_VALUE)
            .withMaxMemoryBytes(6L << 30)
            .withMaxMemoryWait(Duration.ofSeconds(7))
            .withMaxPartialBytes(5L << 30)
            .withStallTimeout(Duration.ofSeconds(7))
            .withRequireEndMarker(false)
            .withDecoding(
                DecodeOptions.defaults()
                    .withMaxMetadataBytes(1024)
                    .withMaxBodyBytes(2048)
                    .withMaxDictionaryBytes(3072)
                    .withMaxNestingDepth(5)
                    .withStrict(true))
            .withEncoding(
                EncodeOptions.defaults()
                    .withFormat(Format.FILE)
                    .withCompression(Compression.ZSTD)
                    .withAlignment(8)
                    .withDictionaryDeltas(true));

    assertOptions(runner.withPropertyValues(ALL), expected);
  }

  @Test
  void theDefaultsAreTheLibrarysAndNeedNoOtherLibrary() {
    var bare =
        new FilteredClassLoader(
            "io.micrometer", "org.springframework.web", "org.springframework.http");

    assertOptions(runner.withClassLoader(bare), TransportOptions.defaults());
  }

  @Test
  void aBadValueStopsTheStart() {
    runner
        .withPropertyValues("arrowflux.encoding.alignment=7")
        .run(context -> assertThat(context).getFailure().hasMessageContaining("alignment must be"));
  }

  @Test
  void theApplicationsOwnBeansWin() {
    var listener = new StreamListener() {};
    var options = TransportOptions.defaults().withMaxMessageBytes(1);

    runner
        .withBean(StreamListener.class, () -> listener)
        .run(
            context ->
                assertThat(context.getBean(TransportOptions.class).listener()).isSameAs(listener));
    runner
        .withBean(TransportOptions.class, () -> options)
        .run(context -> assertThat(context.getBean(TransportOptions.class)).isSameAs(options));
  }

  @Test
  void anIdeIsToldOfEachProperty() throws IOException {
    List<Map<String, Object>> described = new ArrayList<>();
    for (Resource file :
        new PathMatchingResourcePatternResolver()
            .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
      described.addAll(
          JsonPath.read(
              file.getContentAsString(UTF_8), "$.properties[?(@.name =~ /arrowflux.*/)]"));
    }

    assertThat(described)
        .allSatisfy(property -> assertThat(property).containsKeys("type", "description"))
        .map(property -> property.get("name"))
        .containsExactlyInAnyOrder(Stream.of(ALL).map(line -> line.split("=", 2)[0]).toArray());
  }

  private static void assertOptions(ApplicationContextRunner runner, TransportOptions expected) {
    runner.run(
        context ->
            assertThat(context.getBean(TransportOptions.class))
                .usingRecursiveComparison()
                .ignoringFields("values.listener")
                .isEqualTo(expected));
  }
}
