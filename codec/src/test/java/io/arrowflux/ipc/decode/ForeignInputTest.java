package io.arrowflux.ipc.decode;

import static io.arrowflux.error.ArrowException.Kind.MALFORMED;
import static io.arrowflux.error.ArrowException.Kind.NOT_ARROW;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.error.ArrowException;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.handmade.Wire;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Streams;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

class ForeignInputTest {
  private final byte[] stream = Streams.encode(Streams.numbers(0, 3));

  static Stream<Arguments> foreignInputs() {
    return Stream.of(
        text("<!DOCTYPE html><html>", "HTML"),
        text("<html>", "HTML"),
        text("\ufeff<?xml version", "XML"),
        text("{\"error\": 1}", "text"),
        text("Code: 241. Memory limit", "text"),
        text("Access denied", "text"),
        text("\r\n\r\nBad Request", "text"),
        text("错误：没有权限", "text"),
        text("PAR1\u0015\u0004", "Parquet"),
        text("FEA1\0\0\0\0", "Feather V1"),
        text("BZh91AY", "bzip2"),
        text("/////3gAAAA", "base64"),
        binary("1f8b0800 00000000", "gzip"),
        binary("1f8b0808 12345678", "gzip"),
        binary("04224d18 6040", "LZ4"),
        binary("28b52ffd 2000", "ZSTD"),
        binary("fd377a58 5a00", "xz"),
        binary("504b0304 14000000", "zip"),
        binary("fffe3c00 6800", "UTF-16"),
        binary("efbfbdef bfbd", "read as text"),
        binary("16030102 0001", "TLS"),
        binary("01020304 0506", "the bytes 01 02"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("foreignInputs")
  void isNamedWithoutWaitingForMore(byte[] start, String name) {
    for (Chunker chunker : Chunker.values()) {
      Outcome.of(ArrowFlux.decode(chunker.cut(start).concatWith(Flux.never())))
          .assertRefusedAfter(0, NOT_ARROW, "expected a schema", name);
    }
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("foreignInputs")
  void isNamedInMidStreamAndAfterTheEnd(byte[] start, String name) {
    byte[] open = Arrays.copyOf(stream, stream.length - 8);

    ArrowException inStream =
        Outcome.of(Streams.concat(open, start))
            .assertRefusedAfter(1, NOT_ARROW, "the next message", name);
    Outcome.of(Streams.concat(stream, start))
        .assertRefusedAfter(1, NOT_ARROW, "after the end marker", name);

    assertThat(inStream.byteOffset()).hasValue(open.length);
    assertThat(inStream.messageIndex()).hasValue(2);
  }

  @Test
  void textIsQuotedEscapedAndCutShort() {
    byte[] page = Wire.text("Error: \"a\\b\"\n\u001b[2J" + "x".repeat(100_000));

    ArrowException refusal =
        Outcome.of(ArrowFlux.decode(Chunker.WHOLE.cut(page)))
            .assertRefusedAfter(0, NOT_ARROW, "\"Error: \\\"a\\\\b\\\"\\n\\u001b[2Jxx", "x...\"");

    assertThat(refusal.getMessage()).hasSizeLessThan(350);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "OK", "404"})
  void aFewBytesOfTextAreNotATruncatedStream(String text) {
    Outcome.of(Wire.text(text)).assertRefusedAfter(0, NOT_ARROW, "text");
    Outcome.of(Streams.concat(stream, Wire.text(text))).assertRefusedAfter(1, NOT_ARROW, "after");
  }

  @Test
  void nothingAtAllIsNotAnEmptyStream() {
    Outcome.of(ArrowFlux.decode(Flux.empty())).assertRefusedAfter(0, NOT_ARROW, "empty");
    Outcome.of(new byte[0]).assertRefusedAfter(0, NOT_ARROW, "empty");
    Outcome.of(new byte[64]).assertRefusedAfter(0, NOT_ARROW, "00 00 00 00");
    Outcome.of(Wire.endMarker()).assertRefusedAfter(0, MALFORMED, "expected a schema");
  }

  private static Arguments text(String start, String name) {
    return Arguments.of(Wire.text(start), name);
  }

  private static Arguments binary(String hex, String name) {
    return Arguments.of(HexFormat.of().parseHex(hex.replace(" ", "")), name);
  }
}
