package io.arrowflux.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.parquet.Parquet;
import io.arrowflux.schema.DataType;
import io.arrowflux.text.Csv;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;

class FormatsManualTest {
  @Test
  void aSpreadsheetsExportBecomesParquet(@TempDir Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("in.csv"),
            "Prices in March\r\n\r\nday;price\r\n13.03.2024;1.234,50\r\n");
    Path target = folder.resolve("out.parquet");

    Csv csv = Csv.defaults().withType("price", new DataType.Decimal(12, 2, 128));
    Mono<Void> done = csv.read(source, in -> Parquet.defaults().write(target, in)).then();
    done.block();

    RecordBatch batch = Parquet.defaults().read(target).single().block();
    assertThat(batch.column("day").get(0)).isEqualTo(LocalDate.of(2024, 3, 13));
    assertThat(batch.column("price").get(0)).isEqualTo(new BigDecimal("1234.50"));
  }
}
