package io.arrowflux.recording;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.arrowflux.Position;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * How much of a recording is on disk. It is written only after those rows are, so readers never see
 * a row that a crash could take back, and mending is a truncation.
 *
 * @param end the recording's name, and the count of its rows
 * @param openRow the first row of the open file
 * @param openBytes the length of the open file's stored part
 * @param source where the recorded source goes on; START if it was not resumable
 */
record State(Position end, long openRow, long openBytes, Position source) {
  /** One sector, which a disk writes whole or not at all. */
  static final int BYTES = 512;

  private static final String VERSION = "arrowflux-recording-1";
  private static final Pattern TEXT =
      Pattern.compile("(" + VERSION + " (\\S+) (\\d{1,18}) (\\d{1,18}) (\\S+)) (\\d{1,10})\\s*");

  static String newName() {
    return "recording-" + UUID.randomUUID();
  }

  /** Null if the bytes are damaged, or were read in the middle of a write. */
  static @Nullable State parse(byte[] bytes) {
    Matcher parts = TEXT.matcher(new String(bytes, US_ASCII));
    return parts.matches() && checksum(parts.group(1)) == Long.parseLong(parts.group(6))
        ? new State(
            Position.parse(parts.group(2)),
            Long.parseLong(parts.group(3)),
            Long.parseLong(parts.group(4)),
            Position.parse(parts.group(5)))
        : null;
  }

  ByteBuffer toBytes() {
    String line = VERSION + " " + end + " " + openRow + " " + openBytes + " " + source;
    String checked = line + " " + checksum(line);
    return US_ASCII.encode(checked + " ".repeat(BYTES - 1 - checked.length()) + "\n");
  }

  /** The state after more rows were written to the open file, whose length is now {@code bytes}. */
  State plus(long rows, long bytes) {
    return new State(end.plus(rows), openRow, bytes, source.isStart() ? source : source.plus(rows));
  }

  /** The state after the open file was finished. */
  State rolled() {
    return new State(end, end.row(), 0, source);
  }

  long openRows() {
    return end.row() - openRow;
  }

  private static long checksum(String line) {
    var crc = new CRC32();
    crc.update(line.getBytes(US_ASCII));
    return crc.getValue();
  }
}
