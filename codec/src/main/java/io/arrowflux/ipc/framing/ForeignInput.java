package io.arrowflux.ipc.framing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;

/** Names what input that is not Arrow appears to be, from its first few bytes. */
final class ForeignInput {
  static final int BYTES_SHOWN = 200;
  private static final int HEX_BYTES_SHOWN = 16;

  private record Signature(String hex, String description) {}

  private static final List<Signature> SIGNATURES =
      List.of(
          new Signature("1f8b", "gzip data; decompress it first"),
          new Signature("04224d18", "an LZ4 frame around the whole input; decompress it first"),
          new Signature("28b52ffd", "a ZSTD frame around the whole input; decompress it first"),
          new Signature("fd377a58", "xz data; decompress it first"),
          new Signature("425a68", "bzip2 data; decompress it first"),
          new Signature("504b0304", "a zip archive; unpack it first"),
          new Signature("50415231", "a Parquet file; convert it to Arrow first"),
          new Signature("46454131", "a Feather V1 file; write it again as Feather V2"),
          new Signature("4152524f5731", "an Arrow file, which must be an input of its own"),
          new Signature("2f2f2f2f", "base64 text; decode it first"),
          new Signature("51564a53", "base64 text; decode it first"),
          new Signature("efbfbdef", "binary data that was damaged by being read as text"),
          new Signature("fffe", "UTF-16 text"),
          new Signature("feff", "UTF-16 text"),
          new Signature("1603", "a TLS handshake; use TLS at both ends or at neither"));

  private ForeignInput() {}

  static String describe(byte[] start) {
    String hex = HexFormat.of().formatHex(start);
    for (Signature signature : SIGNATURES) {
      if (hex.startsWith(signature.hex)) {
        return signature.description;
      }
    }
    if (!isText(start)) {
      return "the bytes "
          + HexFormat.ofDelimiter(" ").formatHex(start, 0, Math.min(start.length, HEX_BYTES_SHOWN));
    }
    String text = new String(start, UTF_8).replace("\ufeff", "");
    String quoted =
        "\""
            + text.replace("\\", "\\\\").replace("\"", "\\\"")
            + (start.length < BYTES_SHOWN ? "\"" : "...\"");
    return (text.stripLeading().startsWith("<") ? "HTML or XML text: " : "text: ") + quoted;
  }

  /**
   * Looks at the first word only, because no more is guaranteed to be available, however the input
   * is chunked.
   */
  private static boolean isText(byte[] start) {
    for (int i = 0; i < Math.min(start.length, Integer.BYTES); i++) {
      boolean control = start[i] >= 0 && start[i] < ' ' && !Character.isWhitespace(start[i]);
      if (control || Byte.toUnsignedInt(start[i]) >= 0xf5) {
        return false;
      }
    }
    return true;
  }
}
