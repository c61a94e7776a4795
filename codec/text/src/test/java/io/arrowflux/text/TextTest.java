package io.arrowflux.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.Resumable;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

class TextTest {
  private static final String CLEAN =
      "id,name,price,day,ok\n1,Ann,1234.5,2024-03-25,true\n2,\"Bo, Jr.\",-0.25,2024-01-02,false\n3,Cé,,2023-12-31,true\n";
  private static final Csv CSV = Csv.defaults();
  private static final JsonLines JSON = JsonLines.defaults();

  static Stream<String> variants() {
    return Stream.of(
        "id,name,price,day,ok\r\n1,Ann,1234.5,2024-03-25,true\r\n2,\"Bo, Jr.\",-0.25,2024-01-02,false\r\n3,Cé,,2023-12-31,true\r\n",
        "id,name,price,day,ok\r1,Ann,1234.5,2024-03-25,true\r2,\"Bo, Jr.\",-0.25,2024-01-02,false\r3,Cé,,2023-12-31,true\r",
        "\ufeffid,name,price,day,ok\n1,Ann,1234.5,2024-03-25,true\n2,\"Bo, Jr.\",-0.25,2024-01-02,false\n3,Cé,,2023-12-31,true\n",
        "id,name,price,day,ok\n1,Ann,1234.5,2024-03-25,true\n2,\"Bo, Jr.\",-0.25,2024-01-02,false\n3,Cé,,2023-12-31,true",
        "id,name,price,day,ok\n1,Ann,1234.5,2024-03-25,true\n\n  \n,,,,\n2,\"Bo, Jr.\",-0.25,2024-01-02,false\n3,Cé,,2023-12-31,true\n,,,,\n\n",
        "Sales, March\n\nid,name,price,day,ok\n1,Ann,1234.5,2024-03-25,true\n2,\"Bo, Jr.\",-0.25,2024-01-02,false\n3,Cé,,2023-12-31,true\n",
        "Sales,,,,\nExported:,2024-04-01,,,\nid,name,price,day,ok\n1,Ann,1234.5,2024-03-25,true\n2,\"Bo, Jr.\",-0.25,2024-01-02,false\n3,Cé,,2023-12-31,true\n",
        "sep=;\nid;name;price;day;ok\n1;Ann;1234.5;2024-03-25;true\n2;Bo, Jr.;-0.25;2024-01-02;false\n3;Cé;;2023-12-31;true\n",
        "id;name;price;day;ok\n1;Ann;1.234,5;2024-03-25;true\n2;Bo, Jr.;-0,25;2024-01-02;false\n3;Cé;;2023-12-31;true\n",
        "id\tname\tprice\tday\tok\n1\tAnn\t1234.5\t2024-03-25\ttrue\n2\tBo, Jr.\t-0.25\t2024-01-02\tfalse\n3\tCé\t\t2023-12-31\ttrue\n",
        "id,name,price,day,ok\n1,Ann,\"1,234.5\",2024-03-25,true\n2,\"Bo, Jr.\",-0.25,2024-01-02,false\n3,Cé,,2023-12-31,true\n",
        "id,name,price,day,ok,\n1,Ann,1234.5,2024-03-25,true,\n2,\"Bo, Jr.\",-0.25,2024-01-02,false,\n3,Cé,,2023-12-31,true,\n",
        "id, name, price, day, ok\n1, Ann, 1234.5, 2024-03-25, true\n2, \"Bo, Jr.\", -0.25, 2024-01-02, false\n3, Cé, , 2023-12-31, true\n",
        "id,name,price,day,ok\n1,Ann,1234.5,25/03/2024,true\n2,\"Bo, Jr.\",-0.25,02/01/2024,false\n3,Cé,,31/12/2023,true\n",
        "id,name,price,day,ok\n1,Ann,1234.5,03/25/2024,true\n2,\"Bo, Jr.\",-0.25,01/02/2024,false\n3,Cé,,12/31/2023,true\n",
        "id,name,price,day,ok\n1,Ann,1234.5,25.03.2024,true\n2,\"Bo, Jr.\",-0.25,02.01.2024,false\n3,Cé,,31.12.2023,true\n",
        "id,name,price,day,ok\n1,Ann,1234.5,25 Mar 2024,true\n2,\"Bo, Jr.\",-0.25,2024/1/2,false\n3,Cé,,2023-12-31,true\n",
        "id,name,price,day,ok\n1,Ann,1234.5,2024-03-25,YES\n2,\"Bo, Jr.\",-0.25,2024-01-02,no\n3,Cé,,2023-12-31,YES\n",
        "\"id\",\"name\",\"price\",\"day\",\"ok\"\n\"1\",\"Ann\",\"1234.5\",\"2024-03-25\",\"true\"\n\"2\",\"Bo, Jr.\",\"-0.25\",\"2024-01-02\",\"false\"\n\"3\",\"Cé\",\"\",\"2023-12-31\",\"true\"");
  }

  @Test
  void aFilesPositionIsGoneIfOtherOptionsWouldShiftItsRows(@TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("ids.csv"), "id,n\n1,1\n,\n2,2\n");
    Csv kept = CSV.withEmptyRowsKept(true).withNulls("NA", "-");
    Position third = Resumable.of(file, kept).read(Position.START).blockLast().next();
    Position second = new Position(third.stream(), 2);

    assertThat(
            Resumable.of(file, CSV.withNulls("-", "NA").withEmptyRowsKept(true))
                .read(second)
                .blockLast()
                .batch()
                .column("id")
                .asList())
        .containsExactly(2L);
    Faults.assertFault(
        catchThrowable(
            () -> Resumable.of(file, kept.withEmptyRowsKept(false)).read(second).blockLast()),
        ArrowException.Kind.GONE,
        "other data");
  }

  @Test
  void aFormatPrintsDifferentlyJustWhenItReadsDifferently() {
    assertThat(
            Stream.of(CSV, CSV.withNulls(""), CSV.withColumns("a, b"), CSV.withColumns("a", "b"))
                .map(Csv::toString))
        .doesNotHaveDuplicates();
    assertThat(CSV.withFormulasEscaped(false)).hasToString(CSV.toString());
  }

  @ParameterizedTest
  @MethodSource("variants")
  void aFileAsPeopleSaveItReadsAsTheCleanOne(String text) {
    assertThat(read(CSV, text)).isEqualTo(read(CSV, CLEAN));
    assertThat(read(CSV, CLEAN).schema().toString())
        .contains("id: int64, name: utf8, price: float64, day: date32, ok: bool");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "1 -2 | int64",
        "01234 5 | utf8",
        "+4917 5 | utf8",
        "9007199254740993 1 | int64",
        "9007199254740993 0.5 | decimal128(38, 1)",
        "0.1 1e5 NaN | float64",
        "0.30000000000000004 1 | float64",
        "0.12345678901234567890123 1 | decimal128(38, 23)",
        "18446744073709551615 1 | decimal128(38, 0)",
        "123456789012345678901234567890123456789012 1 | utf8",
        "1e999 1 | utf8",
        "N N | utf8",
        "Y n | bool",
        "NaN Inf | utf8",
        "1 NA | utf8",
        "192.168.100.200 10.100.100.100 | utf8",
        "2024-02-30 2024-01-01 | utf8",
        "2024-01-01 2024-01-01T10:00 | timestamp[us]",
        "2024-01-01T10:00:00.123456789+02:00 | timestamp[ns, UTC]",
        "2024-01-01T10:00Z 2024-01-01T10:00 | utf8",
        "9:30:00 10:00:01.5 | time64[us]",
        "01/02/24 | utf8"
      })
  void inferenceNeverChangesAValue(String values, String type) {
    RecordBatch batch = read(CSV.withHeader(true), "c\n" + values.replace(' ', '\n'));

    assertThat(batch.schema().field(0).type()).hasToString(type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "a,b~x,01/02/2024~ | withDayFirst",
        "a;b~x;1.234~ | withDecimalMark",
        "a,b~x,\"1,234\"~ | withDecimalMark",
        "name;;~Al;Rome;x~Bo;Oslo;y~ | withSkippedLines",
        "name,score,~Ann,NA,absent~Bob,5,~Cy,6,~ | withSkippedLines",
        "code~1~2~~abc~3~4~ | withSkippedLines",
        "kg,tags~1.234,\"1,2\"~2.125,7~ | withDecimalMark",
        "id,sizes~1,\"1,2\"~2,\"3,10\"~ | a number or a list",
        "a,b;c~1,2;3~ | withSeparator",
        "1,2.5~3,4.5~ | withHeader",
        "a,b~1,2~3~4,5~ | line 3, there are 1 fields",
        "a,b~1,2~3,4,5~6,7~ | line 3, there are more fields",
        "a,b~1,2~3,\"x~y | line 3, a quote is not closed",
        "a,b~1,2~3,\"x\"y~ | line 3, a field goes on",
        "a,b~kg,m~1,2~3,4~ | row of units",
        "a,b~x,1~y,2~Total,3~ | row of totals",
        "~ | no header"
      })
  void whatIsAmbiguousOrBrokenIsNamed(String text, String words) {
    assertThatThrownBy(() -> read(CSV, text.replace('~', '\n')))
        .isInstanceOf(ArrowException.class)
        .hasMessageContaining(words);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.5", "007", "n/a", "99999999999999999999"})
  void aLaterValueThatDoesNotFitFailsAfterTheRowsBeforeIt(String value) {
    String text = "n,note\r\n" + "1,\"two\r\nlines\"\r\n".repeat(50) + value + ",x\r\n";

    StepVerifier.create(
            CSV.withSampleBytes(100)
                .decode(chunks(text.getBytes(UTF_8), 7))
                .concatMapDelayError(batch -> Flux.range(0, batch.rowCount())))
        .expectNextCount(50)
        .verifyErrorSatisfies(
            error ->
                assertThat(error)
                    .hasMessageContainingAll("line 102", value, "withType", "field \"n\""));
  }

  @Test
  void otherBytesThanUtf8AreAnErrorUnlessTheCharsetIsGiven() {
    for (Charset charset : List.of(StandardCharsets.ISO_8859_1, StandardCharsets.UTF_16)) {
      byte[] bytes = CLEAN.getBytes(charset);

      assertThatThrownBy(() -> CSV.decode(chunks(bytes, 3)).blockLast())
          .hasMessageContainingAll("not UTF-8", "withCharset");
      assertThat(joined(CSV.withCharset(charset), bytes, 3)).isEqualTo(read(CSV, CLEAN));
    }
  }

  @Test
  void formulasAreEscapedAndTheirLookalikesAreNot() {
    Column texts =
        Column.of(
            DataType.UTF8,
            "=1+1",
            "\t=A1",
            "+SUM(A1)",
            "-2+3",
            "@SUM(A1)",
            "-5",
            "+1 (555) 010-0100",
            "@ann",
            "",
            null);
    RecordBatch batch = RecordBatch.of(Schema.of(Field.nullable("=c", DataType.UTF8)), texts);

    assertThat(new String(bytesOf(CSV, streamOf(batch)), UTF_8).replace('"', '`'))
        .isEqualTo(
            "`'=c`\n`'=1+1`\n`'\t=A1`\n`'+SUM(A1)`\n`'-2+3`\n`'@SUM(A1)`\n`-5`\n`+1 (555) 010-0100`\n`@ann`\n``\n\n");
    assertThat(joined(CSV, bytesOf(CSV.withFormulasEscaped(false), streamOf(batch)), 5))
        .isEqualTo(batch);
  }

  @Test
  void jsonIsReadAsLinesAsAnArrayOrSpreadOut() {
    RecordBatch lines =
        read(
            JSON,
            "{'n':1,'at':'2024-01-01','tags':['a}'],'in':{'x':0.5},'mix':1}\n\n{'in':null,'n':9007199254740993,'mix':{'a':1.10}}"
                .replace('\'', '"'));

    assertThat(lines.schema().toString())
        .contains(
            "n: int64, at: date32, tags: list<item: utf8>, in: struct<x: float64>, mix: utf8");
    assertThat(lines.column("mix").asList()).containsExactly("1", "{\"a\":1.10}");
    assertThat(
            read(
                JSON,
                "\ufeff[\r\n {'n':1,'at':'2024-01-01',\n'tags':['a}'],'in':{'x':0.5},'mix':1},\n {'n':9007199254740993,'mix':{'a':1.10}}\n]"
                    .replace('\'', '"')))
        .isEqualTo(lines);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'z':1} | key that the schema lacks",
        "{'n':'1'} | does not fit int64",
        "{'n':1.5} | withType",
        "{'n':1,'n':2} | twice",
        "{'n':1 | not closed",
        "{'n':} | not JSON",
        "[1] | must be a JSON object"
      })
  void aLaterJsonRowThatDoesNotFitIsNamed(String row, String words) {
    String text = ("{'n':1}\n".repeat(30) + row).replace('\'', '"');

    assertThatThrownBy(() -> read(JSON.withSampleBytes(50), text))
        .isInstanceOf(ArrowException.class)
        .hasMessageContainingAll("line 31", words);
  }

  @Test
  void limitsRefuseWithoutWaitingForTheEnd() {
    Function<String, Flux<ByteBuffer>> endless =
        start ->
            Flux.just(start).concatWith(Flux.just("1,".repeat(500)).repeat()).map(UTF_8::encode);

    assertThatThrownBy(
            () ->
                CSV.withMaxLineBytes(50_000)
                    .withSampleBytes(100)
                    .decode(endless.apply("a\n1\n\""))
                    .blockLast())
        .hasMessageContainingAll("line 3", "maxLineBytes");
    assertThatThrownBy(
            () -> JSON.withMaxLineBytes(50_000).decode(endless.apply("{\"a\":[")).blockLast())
        .hasMessageContaining("maxLineBytes");
    assertThatThrownBy(() -> read(CSV.withMaxColumns(2), CLEAN)).hasMessageContaining("maxColumns");
    assertThatThrownBy(() -> read(JSON, "{\"a\":" + "[".repeat(100_000)))
        .hasMessageContaining("maxNestingDepth");
  }

  @Test
  void aLiveJsonFeedWithASchemaNeedsNoSample() {
    Schema schema = Schema.of(Field.required("n", DataType.INT8));

    assertThat(
            JSON.withSchema(schema)
                .decode(Flux.just(UTF_8.encode("{\"n\":1}\n")).concatWith(Flux.never()))
                .blockFirst(Duration.ofSeconds(20))
                .rowCount())
        .isEqualTo(1);
  }

  @Seeded
  void whatIsWrittenReadsBackEqualWhereverItIsCut(long seed) {
    Sample sample = Sample.of(seed, type -> !(type instanceof DataType.Union));
    Random random = Sample.random(seed);

    for (TextFormat<?> format :
        List.of(
            JSON,
            CSV.withFormulasEscaped(false),
            CSV.withFormulasEscaped(false).withSeparator(';').withDecimalMark(','))) {
      byte[] bytes = bytesOf(format, sample.stream());
      List<RecordBatch> read =
          format
              .withSchema(sample.schema())
              .withSampleBytes(1 + random.nextInt(300))
              .decode(chunks(bytes, 1 + random.nextInt(40)))
              .collectList()
              .block();

      assertThat(Plain.rows(read)).isEqualTo(sample.rows());
    }
  }

  /** Damaged text gives rows or our one error, and the same wherever it is cut. */
  @Seeded
  void damageIsOneTypedErrorWhereverItIsCut(long seed) {
    Random random = Sample.random(seed);
    Sample sample = Sample.of(seed, type -> !(type instanceof DataType.Union));
    byte[] marks = "\",;\n\r {}[]:\\-.e0é".getBytes(UTF_8);
    for (int round = 0; round < Integer.getInteger("rounds", 6); round++) {
      TextFormat<?> plain = random.nextBoolean() ? JSON : CSV;
      byte[] bytes =
          random.nextInt(3) == 0 && plain.equals(CSV)
              ? Sample.pick(random, variants().toList()).getBytes(UTF_8)
              : bytesOf(plain, sample.stream());
      for (int changes = random.nextInt(4); changes > 0 && bytes.length > 0; changes--) {
        bytes[random.nextInt(bytes.length)] = marks[random.nextInt(marks.length)];
      }
      TextFormat<?> format =
          (random.nextInt(3) == 0 ? plain.withSchema(sample.schema()) : plain)
              .withSampleBytes(1 + random.nextInt(400));

      assertThat(outcome(format, bytes, 1 + random.nextInt(9)))
          .as(new String(bytes, UTF_8))
          .isEqualTo(outcome(format, bytes, 1 << 20));
    }
  }

  static List<Object> outcome(TextFormat<?> format, byte[] bytes, int chunkSize) {
    List<Object> rows = new ArrayList<>();
    format
        .decode(chunks(bytes, chunkSize))
        .doOnNext(batch -> rows.addAll(Plain.rows(batch)))
        .doOnError(error -> rows.add("failed"))
        .onErrorComplete(ArrowException.class)
        .blockLast();
    return rows;
  }

  private static RecordBatch read(TextFormat<?> format, String text) {
    return joined(format, text.getBytes(UTF_8), 1 << 20);
  }

  private static RecordBatch joined(TextFormat<?> format, byte[] bytes, int chunkSize) {
    return RecordBatch.concat(format.decode(chunks(bytes, chunkSize)).collectList().block());
  }

  private static Flux<ByteBuffer> chunks(byte[] bytes, int size) {
    return Flux.range(0, (bytes.length + size - 1) / size)
        .map(i -> ByteBuffer.wrap(bytes, i * size, Math.min(size, bytes.length - i * size)));
  }

  private static ArrowStream streamOf(RecordBatch batch) {
    return ArrowStream.of(batch.schema(), Flux.just(batch));
  }

  static byte[] bytesOf(TextFormat<?> format, ArrowStream stream) {
    var bytes = new ByteArrayOutputStream();
    format
        .encode(stream)
        .toIterable()
        .forEach(chunk -> bytes.writeBytes(Bytes.viewOf(chunk).toArray()));
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "\"code\"~\"1\"~~\"abc\"~\"3\"~ | code | [1, null, abc, 3]",
        "id,note~1,\"a~b\"~A7,y~2,z~3,w~ | id | [1, A7, 2, 3]",
        "ip;load~192.168.100.200;0,5~ | ip | [192.168.100.200]",
        "us,de~12/31/2024,01.02.2024~ | de | [2024-02-01]",
        "id,price~1,\"1,5\"~2,\"3,05\"~ | price | [1.5, 3.05]",
        "a,b~1,\t\"x\"~ | b | [x]"
      })
  void noRowOrColumnSpoilsAnother(String text, String column, String values) {
    assertThat(read(CSV, text.replace('~', '\n')).column(column).asList()).hasToString(values);
  }
}
