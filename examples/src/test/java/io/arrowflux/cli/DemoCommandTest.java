package io.arrowflux.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.RecordBatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DemoCommandTest {
  @Test
  void streamsASourceToBothConsumers() {
    Run demo = Run.fed(ArrowMessages.encodeStream(Samples.large()), "demo", "-").succeeds();

    assertThat(demo.stdout())
        .containsPattern("slow +50,000 ")
        .containsPattern("fast +50,000 ")
        .contains("totals match: 50,000 rows");
  }

  @Test
  void streamsASourceWithNoRows() {
    Run demo = Run.fed(ArrowMessages.encodeSchema(Samples.SCHEMA), "demo", "-").succeeds();

    assertThat(demo.stdout()).contains("totals match: 0 rows").doesNotContain("NaN");
  }

  @Test
  void totalsIgnoreBatchingButNotValuesOrOrder() {
    RecordBatch first = Samples.BATCHES.get(0);
    RecordBatch second = Samples.BATCHES.get(1);
    RecordBatch changed = RecordBatch.builder(Samples.SCHEMA).addRow(3, "D").build();
    Totals sent = totals(first, second);

    assertThat(sent.matches(totals(RecordBatch.concat(Samples.BATCHES)))).isTrue();
    assertThat(sent.matches(totals(second, first))).isFalse();
    assertThat(sent.matches(totals(first, changed))).isFalse();
  }

  private static Totals totals(RecordBatch... batches) {
    var totals = new Totals();
    Stream.of(batches).forEach(totals::add);
    return totals;
  }
}
