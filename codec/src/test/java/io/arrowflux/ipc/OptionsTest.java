package io.arrowflux.ipc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.arrowflux.testing.Streams;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import reactor.core.scheduler.Schedulers;

class OptionsTest {
  @Test
  void eachDecodeOptionKeepsTheOthersAndLeavesTheDefaults() {
    DecodeOptions options =
        DecodeOptions.defaults()
            .withMaxMetadataBytes(1)
            .withMaxBodyBytes(2)
            .withMaxDictionaryBytes(3)
            .withMaxNestingDepth(4)
            .withStrict(true)
            .withZeroCopy(true)
            .withStopAtEndMarker(true)
            .withRequireEndMarker(true)
            .withColumns("n", "n")
            .withScheduler(Schedulers.immediate())
            .withMaxMetadataBytes(1);

    assertThat(settings(options))
        .containsExactly(1, 2, 3L, 4, true, true, true, true, 2, Schedulers.immediate());
    long heap = Runtime.getRuntime().maxMemory();
    assertThat(settings(DecodeOptions.defaults()))
        .containsExactly(
            (int) Math.min(64 << 20, heap / 16),
            (int) Math.min(1 << 30, heap / 4),
            Math.min(1 << 30, heap / 4),
            64,
            false,
            false,
            false,
            false,
            1,
            Schedulers.parallel());
  }

  @Test
  void eachEncodeOptionKeepsTheOthersAndLeavesTheDefaults() {
    EncodeOptions options =
        EncodeOptions.defaults()
            .withFormat(Format.FILE)
            .withAlignment(8)
            .withCompression(Compression.LZ4)
            .withDictionaryDeltas(true)
            .withScheduler(Schedulers.immediate())
            .withFormat(Format.FILE);

    assertThat(settings(options))
        .containsExactly(Format.FILE, 8, Compression.LZ4, true, Schedulers.immediate());
    assertThat(settings(EncodeOptions.defaults()))
        .containsExactly(Format.STREAM, 64, Compression.NONE, false, Schedulers.parallel());
  }

  @Test
  void senselessValuesAreRefusedByName() {
    Map<String, ThrowingCallable> senseless =
        Map.of(
            "maxBodyBytes", () -> DecodeOptions.defaults().withMaxBodyBytes(0),
            "maxMetadataBytes", () -> DecodeOptions.defaults().withMaxMetadataBytes(-1),
            "maxDictionaryBytes", () -> DecodeOptions.defaults().withMaxDictionaryBytes(0),
            "maxNestingDepth", () -> DecodeOptions.defaults().withMaxNestingDepth(257),
            "alignment", () -> EncodeOptions.defaults().withAlignment(16));

    senseless.forEach(
        (name, option) ->
            assertThatIllegalArgumentException().isThrownBy(option).withMessageContaining(name));
  }

  private static List<Object> settings(DecodeOptions options) {
    return List.of(
        options.maxMetadataBytes(),
        options.maxBodyBytes(),
        options.maxDictionaryBytes(),
        options.maxNestingDepth(),
        options.strict(),
        options.zeroCopy(),
        options.stopAtEndMarker(),
        options.requireEndMarker(),
        options.columns(Streams.NUMBERS).length,
        options.scheduler());
  }

  private static List<Object> settings(EncodeOptions options) {
    return List.of(
        options.format(),
        options.alignment(),
        options.compression(),
        options.dictionaryDeltas(),
        options.scheduler());
  }
}
