package io.arrowflux.boot;

import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.transport.TransportOptions;
import java.time.Duration;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The {@code arrowflux.*} properties. One that is not set keeps the library's default. An IDE shows
 * these descriptions, so they are plain text.
 *
 * @param maxMessageSize Largest message that the server receives. Default: 256MB, or the decoding
 *     limits if they are lower.
 * @param maxMemorySize All the memory that requests and responses may hold together. When it is
 *     spent they wait. Default: a fifth of the heap.
 * @param maxMemoryWait How long they may wait for memory without any getting it. Default: 60s.
 * @param maxPartialSize The part of that memory for partly received messages. Default: all of it.
 * @param stallTimeout How long a peer may be silent in the middle of a message. Default: 30s.
 * @param requireEndMarker Whether a stream must have its end marker where only the closing of the
 *     connection would end it.
 */
@ConfigurationProperties("arrowflux")
record ArrowProperties(
    @Nullable DataSize maxMessageSize,
    @Nullable DataSize maxMemorySize,
    @Nullable Duration maxMemoryWait,
    @Nullable DataSize maxPartialSize,
    @Nullable Duration stallTimeout,
    @Nullable Boolean requireEndMarker,
    @DefaultValue Decoding decoding,
    @DefaultValue Encoding encoding) {

  /**
   * How bodies are read.
   *
   * @param maxMetadataSize Largest metadata of one message. Default: 64MB, or a sixteenth of the
   *     heap if that is less.
   * @param maxBodySize Largest body of one message, as sent and decompressed. Default: 1GB, or a
   *     quarter of the heap if that is less.
   * @param maxDictionarySize Memory for all dictionaries of one stream. Default: 1GB, or a quarter
   *     of the heap if that is less.
   * @param maxNestingDepth How deep fields may nest, a flat column being 1. Default: 64.
   * @param strict Whether to check UTF-8, null counts, map keys, and the ranges of decimals, dates
   *     and times too. Default: false.
   */
  record Decoding(
      @Nullable DataSize maxMetadataSize,
      @Nullable DataSize maxBodySize,
      @Nullable DataSize maxDictionarySize,
      @Nullable Integer maxNestingDepth,
      @Nullable Boolean strict) {

    DecodeOptions toOptions() {
      DecodeOptions all = DecodeOptions.defaults();
      all = set(all, intBytes(maxMetadataSize), DecodeOptions::withMaxMetadataBytes);
      all = set(all, intBytes(maxBodySize), DecodeOptions::withMaxBodyBytes);
      all = set(all, bytes(maxDictionarySize), DecodeOptions::withMaxDictionaryBytes);
      all = set(all, maxNestingDepth, DecodeOptions::withMaxNestingDepth);
      return set(all, strict, DecodeOptions::withStrict);
    }
  }

  /**
   * How bodies are written.
   *
   * @param format Format for a peer that names none. Default: stream.
   * @param compression Compression of what a client sends, and the server's choice among those that
   *     a client asks for. Default: none.
   * @param alignment Alignment of buffers, 8 or 64 bytes. Default: 64.
   * @param dictionaryDeltas Whether to send only the new values of a dictionary that has grown.
   *     Polars cannot read that. Default: false.
   */
  record Encoding(
      @Nullable Format format,
      @Nullable Compression compression,
      @Nullable Integer alignment,
      @Nullable Boolean dictionaryDeltas) {

    EncodeOptions toOptions() {
      EncodeOptions all = EncodeOptions.defaults();
      all = set(all, format, EncodeOptions::withFormat);
      all = set(all, compression, EncodeOptions::withCompression);
      all = set(all, alignment, EncodeOptions::withAlignment);
      return set(all, dictionaryDeltas, EncodeOptions::withDictionaryDeltas);
    }
  }

  TransportOptions toOptions() {
    TransportOptions all = TransportOptions.defaults();
    all = set(all, intBytes(maxMessageSize), TransportOptions::withMaxMessageBytes);
    all = set(all, bytes(maxMemorySize), TransportOptions::withMaxMemoryBytes);
    all = set(all, bytes(maxPartialSize), TransportOptions::withMaxPartialBytes);
    all = set(all, maxMemoryWait, TransportOptions::withMaxMemoryWait);
    all = set(all, stallTimeout, TransportOptions::withStallTimeout);
    all = set(all, requireEndMarker, TransportOptions::withRequireEndMarker);
    return all.withDecoding(decoding.toOptions()).withEncoding(encoding.toOptions());
  }

  private static <O, V> O set(O options, @Nullable V value, BiFunction<O, V, O> with) {
    return value == null ? options : with.apply(options, value);
  }

  private static @Nullable Long bytes(@Nullable DataSize size) {
    return size == null ? null : size.toBytes();
  }

  /** No message can be larger than an int counts, so a higher limit means the same. */
  private static @Nullable Integer intBytes(@Nullable DataSize size) {
    return size == null ? null : Math.toIntExact(Math.min(size.toBytes(), Integer.MAX_VALUE));
  }
}
