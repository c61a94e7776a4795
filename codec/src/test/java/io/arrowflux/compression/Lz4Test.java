package io.arrowflux.compression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.error.ArrowException;
import io.arrowflux.handmade.Lz4Frames;
import io.arrowflux.handmade.Wire;
import io.arrowflux.memory.Bytes;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.Stream;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class Lz4Test {
  private static final Lz4Frames CHECKED =
      new Lz4Frames(
          Lz4Frames.BLOCK_CHECKSUMS | Lz4Frames.CONTENT_SIZE | Lz4Frames.CONTENT_CHECKSUM, 300);

  private final Random random = new Random(1);
  private final byte[] content = Lz4Frames.content(random, 1000);

  static Stream<Lz4Frames> everyKindOfFrame() {
    return Stream.concat(Lz4Frames.all(100), Lz4Frames.all(64 << 10));
  }

  @ParameterizedTest
  @MethodSource("everyKindOfFrame")
  void readsLinkedAndIndependentBlocksWithAnyChecksums(Lz4Frames frames) {
    for (int length : new int[] {0, 1, 13, 17, 24, 100, 1000, 65_536, 150_000}) {
      byte[] original = Lz4Frames.content(random, length);

      assertThat(decompress(frames.frame(original), length)).isEqualTo(original);
    }
  }

  @Test
  void theLinkedFramesOfTheseTestsAreRealOnes() throws IOException {
    byte[] original = Lz4Frames.content(random, 150_000);
    byte[] linked = Lz4Frames.LINKED.frame(original);

    assertThat(new FramedLZ4CompressorInputStream(new ByteArrayInputStream(linked)).readAllBytes())
        .isEqualTo(original);
    assertThat(linked.length)
        .isLessThan(new Lz4Frames(Lz4Frames.INDEPENDENT, 64 << 10).frame(original).length);
  }

  @Test
  void readsMatchesOfEveryShortDistanceAndLength() {
    for (int distance = 1; distance <= 26; distance++) {
      for (int length = distance; length < 330; length++) {
        byte[] original = new byte[length + 30];
        random.nextBytes(original);
        for (int at = distance; at < length; at++) {
          original[at] = original[at - distance];
        }

        assertThat(decompress(Lz4Frames.LINKED.frame(original), original.length))
            .isEqualTo(original);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void readsWhatLz4JavaWrites(LZ4FrameOutputStream.BLOCKSIZE blockSize) throws IOException {
    byte[] original = Lz4Frames.content(random, 300_000);
    var frame = new ByteArrayOutputStream();
    try (var out = new LZ4FrameOutputStream(frame, blockSize)) {
      out.write(original);
    }

    assertThat(decompress(frame.toByteArray(), original.length)).isEqualTo(original);
  }

  @Test
  void lz4JavaReadsWhatWeWrite() throws IOException {
    Bytes stored = Codec.LZ4.compress(Bytes.of(content, 10, 900));
    byte[] frame = stored.toArray(Long.BYTES, stored.length() - Long.BYTES);

    assertThat(new LZ4FrameInputStream(new ByteArrayInputStream(frame)).readAllBytes())
        .isEqualTo(Arrays.copyOfRange(content, 10, 910));
  }

  @Test
  void readsSeveralFramesSkippableOnesAndPadding() {
    byte[] frame = CHECKED.frame(content);
    for (int padding = 0; padding < 9; padding++) {
      byte[] input = Streams.concat(frame, Wire.ints(0x184d2a5f, 4, 99), frame, new byte[padding]);

      assertThat(decompress(input, 2000)).isEqualTo(Streams.concat(content, content));
    }
  }

  @Test
  void checksumsCatchAChangeToAnyByte() {
    byte[] frame = CHECKED.frame(content);
    for (int at = 0; at < frame.length; at++) {
      byte[] changed = frame.clone();
      changed[at] ^= 1;

      assertRefused(changed, content.length, "LZ4");
    }
  }

  @Test
  void theContentChecksumAloneCatchesAChangedLiteral() {
    byte[] frame = new Lz4Frames(Lz4Frames.CONTENT_CHECKSUM, 1000).frame(content);
    frame[frame.length - 9] ^= 1;

    assertRefused(frame, content.length, "content's checksum");
  }

  @Test
  void refusesAFrameCutAnywhere() {
    byte[] frame = Lz4Frames.LINKED.frame(content);
    for (int length = 0; length < frame.length; length++) {
      assertRefused(Arrays.copyOf(frame, length), content.length, "LZ4");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1061 0000 00, a match starts before",
    "1061 0200 00, a match starts before",
    "5061, literals run past",
    "f0ffff, a length has no end",
    "1f61 0100 ff, a length has no end",
    "1061 0100, does not end with literals",
    "1061 01, does not end with literals",
    "1f61 0100 ff00 00, holds more"
  })
  void refusesBlocksThatBreakARule(String hex, String why) {
    assertRefused(frameOf(0, hex), 100, why);
  }

  /** Long blocks go to native code, which does not refuse it. */
  @Seeded
  void refusesAMatchAtNoDistanceAnywhereInALongBlock(long seed) {
    Random random = Sample.random(seed);
    int bad = random.nextInt(400);
    var sound = new StringBuilder();
    var damaged = new StringBuilder();
    int length = 12;
    for (int i = 0; i < 400; i++) {
      int literals = 1 + random.nextInt(14);
      int beyondFour = random.nextInt(1 << random.nextInt(4));
      String start = "%x%x".formatted(literals, beyondFour) + "61".repeat(literals);
      sound.append(start).append("0100");
      damaged.append(start).append(i == bad ? "0000" : "0100");
      length += literals + 4 + beyondFour;
    }
    String end = "c0" + "61".repeat(12);
    String first = "f005" + "61".repeat(20);

    assertThat(decompress(frameOf(0, sound + end), length)).containsOnly('a');
    assertRefused(frameOf(0, damaged + end), length, "a match starts before");
    assertRefused(frameOf(0, first, damaged + end), 20 + length, "a match starts before");
  }

  @Test
  void letsOnlyALinkedBlockReachIntoTheOneBefore() {
    String[] blocks = {"40 61626364", "00 0400 00"};

    assertThat(decompress(frameOf(0, blocks), 8)).isEqualTo(Wire.text("abcdabcd"));
    assertRefused(frameOf(Lz4Frames.INDEPENDENT, blocks), 8, "a match starts before");
    assertRefused(
        Streams.concat(frameOf(0, blocks[0]), frameOf(0, blocks[1])), 8, "a match starts before");
  }

  @Test
  void refusesAPresetDictionary() {
    assertRefused(frameOf(1, "00"), 0, "preset dictionary");
  }

  private static byte[] frameOf(int flags, String... hexBlocks) {
    byte[] frame = Arrays.copyOf(new Lz4Frames(flags, 1).frame(new byte[0]), 7);
    for (String hex : hexBlocks) {
      byte[] block = HexFormat.of().parseHex(hex.replace(" ", ""));
      frame = Streams.concat(frame, Wire.ints(block.length), block);
    }
    return Streams.concat(frame, Wire.ints(0));
  }

  /** From the middle of an array into the middle of another, whose margins must not change. */
  private static byte[] decompress(byte[] frame, int length) {
    int margin = 40;
    byte[] body = new byte[frame.length + margin];
    System.arraycopy(frame, 0, body, 3, frame.length);
    byte[] output = new byte[length + 2 * margin];
    Arrays.fill(output, (byte) 7);
    try {
      Codec.LZ4.decompress(Bytes.of(body, 3, frame.length), output, margin, margin + length);
    } finally {
      assertThat(Arrays.copyOf(output, margin)).containsOnly(7);
      assertThat(Arrays.copyOfRange(output, margin + length, output.length)).containsOnly(7);
    }
    return Arrays.copyOfRange(output, margin, margin + length);
  }

  private static void assertRefused(byte[] frame, int length, String why) {
    assertThatThrownBy(() -> decompress(frame, length))
        .isInstanceOf(ArrowException.class)
        .hasMessageContaining(why);
  }
}
