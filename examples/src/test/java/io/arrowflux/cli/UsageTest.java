package io.arrowflux.cli;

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
      copy - - --format orc | --format
      cat ftp://127.0.0.1/x | tcp, http(s), ws(s) or grpc
      cat tcp://127.0.0.1 | tcp://HOST:PORT
      cat http://127.0.0.1:99999/ | http://HOST:PORT
      cat - --limit -1 | --limit
      cat - -H token | NAME: VALUE
      cat - --data x | http(s) SRC
      cat ws://127.0.0.1:1/ --data x | http(s) SRC
      serve - | --port
      serve - --port 0 --protocol smtp | --protocol
      echo --port 65536 | 0 to 65535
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
    assertThat(run.stderr())
        .contains("demo", "copy", "cat", "inspect", "validate", "serve", "echo");
  }

  @Test
  void eachCommandHasHelp() {
    assertThat(Run.of("copy", "--help").succeeds().stdout()).contains("--chunk-size");
  }

  @Test
  void missingFileIsNamedWithItsControlCharactersEscaped() {
    Run.of("cat", "@no\nsuch").failsWith("@no\\nsuch: no such file");
  }
}
