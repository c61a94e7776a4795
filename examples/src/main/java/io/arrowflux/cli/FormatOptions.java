package io.arrowflux.cli;

import io.arrowflux.FileFormat;
import io.arrowflux.parquet.Parquet;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.text.Csv;
import io.arrowflux.text.JsonLines;
import io.arrowflux.text.TextFormat;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that say how to read a SRC that is not Arrow. */
final class FormatOptions {
  /** The library's errors name its methods, and these are their flags. */
  private static final Map<String, String> FLAGS =
      Map.ofEntries(
          Map.entry("withType", "--type"),
          Map.entry("withSchema", "--schema-of"),
          Map.entry("withColumns", "--select"),
          Map.entry("withSeparator", "--separator"),
          Map.entry("withDecimalMark", "--decimal-mark"),
          Map.entry("withDayFirst", "--dates"),
          Map.entry("withHeader", "--first-row"),
          Map.entry("withSkippedLines", "--skip-lines"),
          Map.entry("withNulls", "--null"),
          Map.entry("withCharset", "--charset"),
          Map.entry("withSampleBytes", "--sample-bytes"),
          Map.entry("withInt96Unit", "--int96-unit"));

  private enum Dates {
    DMY,
    MDY
  }

  private enum FirstRow {
    HEADER,
    DATA
  }

  @Option(
      names = "--from",
      paramLabel = "FORMAT",
      description =
          "SRC's format: stream, file, csv, tsv, ndjson, jsonl or parquet. Default: by its name.")
  private @Nullable DataFormat from;

  @Option(
      names = "--type",
      paramLabel = "NAME=TYPE",
      description =
          "Read a column of text as text, bool, int32, int64, float64, decimal(P,S), date, time, timestamp or instant.")
  private Map<String, DataType> types = new LinkedHashMap<>();

  @Option(
      names = "--separator",
      paramLabel = "C",
      description = "The character between a CSV's fields.")
  private @Nullable Character separator;

  @Option(
      names = "--decimal-mark",
      paramLabel = ".|,",
      description = "The decimal mark of a CSV's numbers.")
  private @Nullable Character decimalMark;

  @Option(
      names = "--dates",
      paramLabel = "dmy|mdy",
      description = "Whether the day or the month comes first.")
  private @Nullable Dates dates;

  @Option(
      names = "--first-row",
      paramLabel = "header|data",
      description = "What a CSV's first row is.")
  private @Nullable FirstRow firstRow;

  @Option(
      names = "--skip-lines",
      paramLabel = "N",
      converter = Numbers.Count.class,
      description = "How many lines stand above a CSV's table.")
  private @Nullable Integer skippedLines;

  @Option(
      names = "--null",
      paramLabel = "WORD",
      description = "A word such as NA that means null in a CSV. May be repeated.")
  private List<String> nulls = new ArrayList<>();

  @Option(
      names = "--keep-empty-rows",
      description = "Read a CSV's rows that have no value as rows of nulls.")
  private boolean keepsEmptyRows;

  @Option(
      names = "--charset",
      paramLabel = "NAME",
      description = "The text's encoding. Default: UTF-8.")
  private Charset charset = StandardCharsets.UTF_8;

  @Option(
      names = "--sample-bytes",
      paramLabel = "N",
      converter = Numbers.Positive.class,
      description = "How much text the types are inferred from. Default: 1 MiB.")
  private @Nullable Integer sampleBytes;

  @Option(
      names = "--int96-unit",
      paramLabel = "UNIT",
      description = "Read Parquet's old timestamps as millisecond, microsecond or nanosecond.")
  private @Nullable TimeUnit int96Unit;

  static String withFlags(String message) {
    return Pattern.compile("(?<= )with[A-Z]\\w+")
        .matcher(message)
        .replaceAll(name -> FLAGS.getOrDefault(name.group(), name.group()));
  }

  static DataType parseType(String name) {
    Matcher decimal = Pattern.compile("(?i)decimal\\((\\d\\d?), ?(\\d\\d?)\\)").matcher(name);
    if (decimal.matches()) {
      int digits = Integer.parseInt(decimal.group(1));
      return new DataType.Decimal(
          digits, Integer.parseInt(decimal.group(2)), digits > 38 ? 256 : 128);
    }
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "text", "string" -> DataType.UTF8;
      case "date" -> DataType.DATE32;
      case "time" -> new DataType.Time(TimeUnit.MICROSECOND);
      case "timestamp" -> new DataType.Timestamp(TimeUnit.MICROSECOND, "");
      case "instant" -> new DataType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      default ->
          Stream.of(
                  DataType.UTF8,
                  DataType.BOOL,
                  DataType.INT8,
                  DataType.INT16,
                  DataType.INT32,
                  DataType.INT64,
                  DataType.UINT8,
                  DataType.UINT16,
                  DataType.UINT32,
                  DataType.UINT64,
                  DataType.FLOAT32,
                  DataType.FLOAT64,
                  DataType.DATE32)
              .filter(type -> type.toString().equalsIgnoreCase(name))
              .findAny()
              .orElseThrow(() -> new TypeConversionException("no type is named '" + name + "'"));
    };
  }

  /** The source in its format, if that is not Arrow's. */
  Location applyTo(Location source) {
    FileFormat format = Objects.requireNonNullElse(from, source.format()).format();
    if (format == null) {
      return source;
    } else if (!(source instanceof PathLocation || source instanceof StandardStreams)) {
      throw new TypeConversionException("--from needs a path or - as SRC, not '" + source + "'");
    }
    return new FormattedLocation(source, reading -> configured(format, reading));
  }

  private FileFormat configured(FileFormat format, Reading reading) {
    if (format instanceof Parquet parquet) {
      Parquet chosen =
          reading.columns() == null
              ? parquet
              : parquet.withColumns(reading.columns().toArray(String[]::new));
      return int96Unit == null ? chosen : chosen.withInt96Unit(int96Unit);
    }
    return format instanceof Csv csv
        ? forText(forCsv(csv), reading)
        : forText((JsonLines) format, reading);
  }

  private Csv forCsv(Csv given) {
    Csv csv = given.withNulls(nulls.toArray(String[]::new));
    csv = keepsEmptyRows ? csv.withEmptyRowsKept(true) : csv;
    csv = separator == null ? csv : csv.withSeparator(separator);
    csv = decimalMark == null ? csv : csv.withDecimalMark(decimalMark);
    csv = firstRow == null ? csv : csv.withHeader(firstRow == FirstRow.HEADER);
    return skippedLines == null ? csv : csv.withSkippedLines(skippedLines);
  }

  /**
   * A text is read as the type that it is to have, since one that was inferred first could lose how
   * it was written.
   */
  private <F extends TextFormat<F>> F forText(F given, Reading reading) {
    F text = given.withCharset(charset);
    for (Map.Entry<String, DataType> type : types.entrySet()) {
      text = text.withType(type.getKey(), type.getValue());
    }
    text = dates == null ? text : text.withDayFirst(dates == Dates.DMY);
    text = sampleBytes == null ? text : text.withSampleBytes(sampleBytes);
    Schema schema = reading.schema();
    if (schema != null) {
      return text.withSchema(schema)
          .withColumns(schema.fields().stream().map(Field::name).toArray(String[]::new));
    }
    return reading.columns() == null
        ? text
        : text.withColumns(reading.columns().toArray(String[]::new));
  }
}
