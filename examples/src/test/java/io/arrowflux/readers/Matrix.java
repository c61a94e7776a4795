package io.arrowflux.readers;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.CalendarInterval;
import io.arrowflux.column.UnionColumn;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.core.JsonEncoding;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Writes each sample in every way, as {@code SAMPLE.MODE.CODEC.ipc}, and its values as {@code
 * SAMPLE.json}. The check in {@code .ci/readers} gives them to other libraries.
 */
public final class Matrix {
  private Matrix() {}

  /** Takes the folder to write to. */
  public static void main(String[] args) throws IOException {
    Path folder = Files.createDirectories(Path.of(args[0]));
    for (Sample sample : Samples.all()) {
      Path expected = folder.resolve(sample.name() + ".json");
      try (JsonGenerator json =
          new JsonFactory()
              .createGenerator(ObjectWriteContext.empty(), expected, JsonEncoding.UTF8)) {
        write(sample.values(), json);
      }
      for (Compression codec : Compression.values()) {
        writeModes(sample, codec, folder);
      }
    }
  }

  private static void writeModes(Sample sample, Compression codec, Path folder) throws IOException {
    String name = sample.name() + ".%s." + codec.name().toLowerCase(Locale.ROOT) + ".ipc";
    EncodeOptions stream = EncodeOptions.defaults().withCompression(codec);
    EncodeOptions file = stream.withFormat(Format.FILE);
    encode(sample, stream, folder.resolve(name.formatted("stream")));
    encode(sample, stream.withAlignment(8), folder.resolve(name.formatted("align8")));
    encode(sample, file, folder.resolve(name.formatted("file")));
    if (sample.hasDictionary()) {
      encode(sample, stream.withDictionaryDeltas(true), folder.resolve(name.formatted("deltas")));
      ArrowFlux.write(folder.resolve(name.formatted("path")), sample.stream(), file).block();
    }
  }

  /** As for a socket or a pipe, where nothing that is written can be taken back. */
  private static void encode(Sample sample, EncodeOptions options, Path path) throws IOException {
    try (FileChannel out = FileChannel.open(path, CREATE_NEW, WRITE)) {
      for (ByteBuffer chunk : ArrowFlux.encode(sample.stream(), options).toIterable()) {
        out.write(chunk);
      }
    }
  }

  private static void write(Object value, JsonGenerator json) {
    Object plain = plain(value);
    if (plain instanceof List<?> list) {
      json.writeStartArray();
      list.forEach(element -> write(element, json));
      json.writeEndArray();
    } else if (plain instanceof Number number) {
      json.writeString(new BigDecimal(number.toString()).stripTrailingZeros().toPlainString());
    } else {
      json.writeString(plain == null ? null : plain.toString());
    }
  }

  /** The form that all readers can give, which {@code check.py} describes. */
  private static Object plain(Object value) {
    if (value instanceof Boolean truth) {
      return truth ? 1 : 0;
    } else if (value instanceof BigDecimal decimal) {
      return decimal.unscaledValue();
    } else if (value instanceof LocalDate date) {
      return plain(date.atStartOfDay());
    } else if (value instanceof LocalDateTime local) {
      return plain(local.toInstant(ZoneOffset.UTC));
    } else if (value instanceof Instant instant) {
      return instant.toEpochMilli();
    } else if (value instanceof LocalTime time) {
      return plain(Duration.ofNanos(time.toNanoOfDay()));
    } else if (value instanceof Duration duration) {
      return duration.toMillis();
    } else if (value instanceof CalendarInterval interval) {
      return List.of(interval.months(), interval.days(), interval.nanos());
    } else if (value instanceof byte[] bytes) {
      return IntStream.range(0, bytes.length).mapToObj(i -> Byte.toUnsignedInt(bytes[i])).toList();
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
          .toList();
    }
    return value instanceof UnionColumn.Variant variant ? plain(variant.value()) : value;
  }
}
