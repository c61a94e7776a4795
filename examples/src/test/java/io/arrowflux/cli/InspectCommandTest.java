package io.arrowflux.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowMessages;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import org.junit.jupiter.api.Test;

class InspectCommandTest {
  @Test
  void printsTheSchemaThenALinePerMessage() {
    String printed = Run.fed(Samples.stream(), "inspect", "-").succeeds().stdout();

    assertThat(printed.replaceAll("(?m)^ +", "").replaceAll(" +", " "))
        .isEqualTo(
            """
            schema
            id: int32 not null
            sym: utf8

            offset kind rows metadata body padding
            0 schema 0 312 0 0
            320 batch 2 248 256 234
            832 batch 1 248 192 179
            1280 end 0 0 0 0
            """);
  }

  @Test
  void escapesNamesAndMetadata() {
    Field child = Field.nullable("child", DataType.INT8).withMetadata(Metadata.of("unit", "\r"));
    var schema =
        Schema.of(Field.nullable("\033[2J", DataType.structOf(child)))
            .withMetadata(Metadata.of("note", "two\nlines"));

    assertThat(Run.fed(ArrowMessages.encodeSchema(schema), "inspect", "-").succeeds().stdout())
        .contains("  \\u001b[2J: struct", "    child: unit=\\r\n", "  note=two\\nlines\n");
  }

  @Test
  void printsTheSoundMessagesBeforeAFault() {
    Run run = Run.fed(Samples.broken(), "inspect", "-").failsWith("Internal Server Error");

    assertThat(run.stdout().lines().filter(line -> line.contains("batch"))).hasSize(2);
  }
}
