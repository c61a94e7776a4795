package io.arrowflux.transport.media;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MediaTypesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          STREAM;q=0                      | true
          STREAM; Q=0.000, */*            | true
          STREAM;codecs="lz4,zstd";q=0    | true
          application/json, */*;q=0       | true
          application/*;q=0, */*          | true
          STREAM;q=0, FILE                | false
          */*;q=0, STREAM;q=0.001         | false
          */*;q=0, application/*          | false
          STREAM;codecs=zstd;q=0, STREAM  | false
          application/json                | false
          text/html, *; q=.2, */*; q=.2   | false
          ''                              | false
          """)
  void aQualityOfZeroRefusesArrow(String accept, boolean refused) {
    String header = accept.replace("STREAM", MediaTypes.STREAM).replace("FILE", MediaTypes.FILE);

    assertThat(MediaTypes.refuses(List.of(header))).isEqualTo(refused);
  }
}
