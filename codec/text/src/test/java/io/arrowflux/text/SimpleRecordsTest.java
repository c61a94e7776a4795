package io.arrowflux.text;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.testing.Seeded;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

class SimpleRecordsTest {
  @Seeded
  void itCutsAsFastCsvDoes(long seed) {
    Random random = new Random(seed);
    List<String> values =
        List.of("", "a", "é1", " x ", "\"\"", "\"q\"", "\"a,b\"", "longer than a word");
    var text = new StringBuilder();
    for (int field = random.nextInt(200); field >= 0; field--) {
      text.append(
          random.nextInt(60) == 0 ? "\"a\"\"\nb\"" : values.get(random.nextInt(values.size())));
      text.append(
          field == 0 ? "\n" : List.of(",", ",", ",", "\n", "\r\n", "\r").get(random.nextInt(6)));
    }
    byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);

    List<CsvRow> rows =
        CsvRow.allIn(new InputStart(bytes, true), 0, 1, Integer.MAX_VALUE, ',', new Settings());

    assertThat(rows.stream().map(row -> row.line() + " " + row.fields()))
        .containsExactlyElementsOf(
            CsvReader.builder()
                .skipEmptyLines(false)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .ofCsvRecord(text.toString())
                .stream()
                .map(row -> row.getStartingLineNumber() + " " + row.getFields())
                .toList());
  }

  @Seeded
  void shortNumbersReadAsTheJdkReadsThem(long seed) {
    Random random = new Random(seed);
    List<String> wholes =
        random
            .ints(200, 0, Integer.MAX_VALUE)
            .mapToObj(n -> Integer.toString(n >> random.nextInt(31)))
            .toList();
    List<String> reals =
        wholes.stream()
            .map(n -> new BigDecimal(n).movePointLeft(random.nextInt(7)).toPlainString())
            .toList();
    String text =
        IntStream.range(0, 200)
            .mapToObj(i -> wholes.get(i) + "," + reals.get(i) + "\n")
            .collect(Collectors.joining("", "n,x\n", ""));

    RecordBatch batch =
        RecordBatch.concat(
            Csv.defaults()
                .decode(Flux.just(StandardCharsets.UTF_8.encode(text)))
                .collectList()
                .block());

    assertThat(batch.column("n").asList()).isEqualTo(wholes.stream().map(Long::valueOf).toList());
    assertThat(batch.column("x").asList()).isEqualTo(reals.stream().map(Double::valueOf).toList());
  }

  @ParameterizedTest
  @ValueSource(chars = {'\t', ' '})
  void aBlankSeparatorBesideAQuoteIsNotTrimmed(char separator) {
    byte[] text =
        "\"a\"\"\"~~\"b\"~~c~\n~\"d\"\n".replace('~', separator).getBytes(StandardCharsets.UTF_8);

    assertThat(
            CsvRow.allIn(
                new InputStart(text, true), 0, 1, Integer.MAX_VALUE, separator, new Settings()))
        .extracting(CsvRow::fields)
        .containsExactly(List.of("a\"", "", "b", "", "c", ""), List.of("", "d"));
  }
}
