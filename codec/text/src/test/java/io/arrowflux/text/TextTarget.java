package io.arrowflux.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.schema.DataType;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeds;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Reads any bytes as CSV or JSON lines, whole and in small chunks, which must give the same rows.
 * The first bytes choose the options, the schema, the sample's size and the chunks' size.
 */
public final class TextTarget {
  private static final int JSON = 1;
  private static final int GIVEN_SCHEMA = 2;
  private static final int CHOICE_BYTES = 4;
  private static final List<Sample> SAMPLES =
      IntStream.range(0, 128)
          .mapToObj(seed -> Sample.of(seed, type -> !(type instanceof DataType.Union)))
          .toList();

  private TextTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length < CHOICE_BYTES) {
      return;
    }
    TextFormat<?> plain = formatOf(input[0]);
    TextFormat<?> format =
        ((input[0] & GIVEN_SCHEMA) == 0
                ? plain
                : plain.withSchema(SAMPLES.get(input[1] & 127).schema()))
            .withSampleBytes(1 + 8 * (input[2] & 255));
    byte[] text = Arrays.copyOfRange(input, CHOICE_BYTES, input.length);

    List<Object> whole = TextTest.outcome(format, text, 1 << 20);
    List<Object> cut = TextTest.outcome(format, text, 1 + (input[3] & 63));
    if (!cut.equals(whole)) {
      throw new AssertionError("whole: " + whole + ", in chunks: " + cut);
    }
  }

  /** Writes the seeds into the given directory. */
  public static void main(String[] arguments) throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    TextTest.variants().forEach(csv -> seeds.add(seed(0, 0, csv.getBytes(UTF_8))));
    for (int sample = 0; sample < SAMPLES.size(); sample++) {
      for (int flags = 0; flags <= (JSON | GIVEN_SCHEMA); flags++) {
        byte[] text = TextTest.bytesOf(formatOf(flags), SAMPLES.get(sample).stream());
        seeds.add(seed(flags, sample, text));
      }
    }
    Seeds.write(seeds, arguments[0]);
  }

  private static TextFormat<?> formatOf(int flags) {
    return (flags & JSON) == 0 ? Csv.defaults() : JsonLines.defaults();
  }

  private static byte[] seed(int flags, int sample, byte[] text) {
    return ByteBuffer.allocate(CHOICE_BYTES + text.length)
        .put(new byte[] {(byte) flags, (byte) sample, 40, 40})
        .put(text)
        .array();
  }
}
