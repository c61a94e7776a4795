package io.arrowflux.examples.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      frobnicate | frobnicate
      cat | SRC
      validate | SRC
      copy - | DST
      copy - - --rows 0 | --rows
      copy - - --rows many | --rows
      copy - - --chunk-size -1 | --chunk-size
      copy - - --alignment 16 | 8 or 64
      copy - - --compression gzip | --compression
      copy - - --format parquet | --format
      """)
  void badUsageExitsWithTwoAndNamesTheArgument(String words, String mention) {
    Run run = Run.of((Object[]) words.split(" ", -1));

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.stderr().lines()).first().asString().contains(mention);
    assertThat(run.stdout()).isEmpty();
  }

  @Test
  void withoutACommandItListsThem() {
    Run run = Run.of();

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.stderr()).contains("copy", "cat", "inspect", "validate");
  }

  @Test
  void eachCommandHasHelp() {
    assertThat(Run.of("copy", "--help").succeeds().stdout()).contains("--chunk-size");
  }

  @Test
  void missingFileIsNamedWithItsControlCharactersEscaped() {
    Run.of("cat", "@no\nsuch").failsWith("@no\\u000asuch: no such file");
  }
}
