package io.arrowflux.parquet;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import java.nio.charset.StandardCharsets;
import org.apache.parquet.format.FileMetaData;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * The end of a file: its metadata, that metadata's length, and the magic.
 *
 * @param start where in the file it starts
 */
record FileFooter(FileMetaData metadata, long start) {
  static final Bytes MAGIC = Bytes.of("PAR1".getBytes(StandardCharsets.US_ASCII));

  private static final Bytes ENCRYPTED_MAGIC = Bytes.of("PARE".getBytes(StandardCharsets.US_ASCII));
  private static final int TRAILER_BYTES = 8;

  /** How much of the file's end is read first. Most footers fit, which saves a second request. */
  private static final int FIRST_READ_BYTES = 16 << 10;

  static Mono<FileFooter> read(ByteRanges file, Settings settings) {
    return Mono.defer(file::size)
        .single()
        .flatMap(
            size -> {
              int first = (int) Math.min(size, FIRST_READ_BYTES);
              return fetch(file, size - first, first)
                  .flatMap(
                      tail -> {
                        if (tail.length() < MAGIC.length() + TRAILER_BYTES
                            || !endsWith(tail, MAGIC)) {
                          return fetch(file, 0, Math.min(first, MAGIC.length()))
                              .flatMap(head -> Mono.<FileFooter>error(noFooter(head, tail)));
                        }
                        int length =
                            checkedLength(tail.getInt(first - TRAILER_BYTES), size, settings);
                        long start = size - TRAILER_BYTES - length;
                        return (length <= first - TRAILER_BYTES
                                ? Mono.just(tail.slice(first - TRAILER_BYTES - length, length))
                                : fetch(file, start, length))
                            .publishOn(Schedulers.boundedElastic())
                            .map(bytes -> parse(bytes, start));
                      });
            });
  }

  /** Exactly these bytes, in an array. */
  static Mono<Bytes> fetch(ByteRanges file, long offset, int length) {
    return length == 0
        ? Mono.just(Bytes.EMPTY)
        : Mono.defer(() -> file.read(offset, length))
            .filter(bytes -> bytes.remaining() == length)
            .map(bytes -> Bytes.viewOf(bytes).onHeap())
            .switchIfEmpty(
                Mono.error(
                    () ->
                        ArrowException.Kind.TRUNCATED.because(
                            "the source did not give exactly %d bytes at %d", length, offset)));
  }

  static ArrowException encrypted() {
    return ArrowException.Kind.UNSUPPORTED.because(
        "the file uses Parquet's encryption; decrypt it first");
  }

  static Bytes write(FileMetaData metadata) {
    var bytes = new BytesBuilder();
    bytes.append(Thrift.write(metadata));
    bytes.appendInt(bytes.length());
    bytes.append(MAGIC);
    return bytes.snapshot();
  }

  private static FileFooter parse(Bytes bytes, long start) {
    var metadata = new FileMetaData();
    var unused = Thrift.read(metadata, bytes, "the footer");
    if (metadata.isSetEncryption_algorithm()) {
      throw encrypted();
    }
    return new FileFooter(metadata, start);
  }

  private static int checkedLength(int length, long size, Settings settings) {
    if (length <= 0 || length > size - TRAILER_BYTES - MAGIC.length()) {
      throw ArrowException.Kind.MALFORMED.because(
          "the footer claims %d bytes, in a file of %d", length, size);
    } else if (length > settings.maxFooterBytes) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "the footer has %d bytes, and the limit is %d; the option is maxFooterBytes",
          length, settings.maxFooterBytes);
    }
    return length;
  }

  private static ArrowException noFooter(Bytes head, Bytes tail) {
    if (endsWith(tail, ENCRYPTED_MAGIC)) {
      return encrypted();
    }
    return endsWith(head, MAGIC)
        ? ArrowException.Kind.TRUNCATED.because(
            "the Parquet file has no footer; its writer did not finish, or it was cut")
        : ArrowException.Kind.MALFORMED.because(
            "this is no Parquet file: it neither starts nor ends with PAR1");
  }

  private static boolean endsWith(Bytes bytes, Bytes magic) {
    return bytes.length() >= magic.length()
        && bytes.slice(bytes.length() - magic.length(), magic.length()).hasSameContent(magic);
  }
}
