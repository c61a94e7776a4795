package io.arrowflux.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.testing.Streams;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MetadataTest {
  private static final byte[] NOT_TEXT = {(byte) 0xff, 0, (byte) 0xc3};
  private static final Metadata AWKWARD =
      Metadata.of(
          List.of(
              new Metadata.Entry(new byte[] {'z'}, NOT_TEXT),
              new Metadata.Entry(NOT_TEXT, new byte[0]),
              new Metadata.Entry(new byte[0], new byte[] {'v'}),
              new Metadata.Entry(new byte[] {'z'}, new byte[] {'2'})));

  @ParameterizedTest
  @EnumSource
  void isKeptByteForByteOnSchemasFieldsAndBatches(Format format) {
    Field child = Field.nullable("child", DataType.INT8).withMetadata(AWKWARD);
    Schema schema =
        Schema.of(Field.nullable("parent", DataType.structOf(child)).withMetadata(AWKWARD))
            .withMetadata(AWKWARD);
    RecordBatch bare = RecordBatch.builder(schema).addRow(List.of(1)).build();
    RecordBatch tagged = bare.withMetadata(AWKWARD);

    List<RecordBatch> decoded =
        Streams.decode(
            Streams.encode(EncodeOptions.defaults().withFormat(format), tagged, bare, tagged));

    assertThat(decoded).containsExactly(tagged, bare, tagged);
    assertThat(decoded.get(0).metadata().entries().get(0).valueBytes()).isEqualTo(NOT_TEXT);
  }

  @Test
  void getFindsTheFirstPairAndWithReplacesAll() {
    assertThat(AWKWARD.get("z")).contains("\uFFFD\0\uFFFD");
    assertThat(AWKWARD.get("absent")).isEmpty();
    assertThat(AWKWARD.with("z", "new").entries())
        .map(Metadata.Entry::value)
        .containsExactly("", "v", "new");
  }

  @Test
  void entriesOwnTheirBytes() {
    byte[] given = {'a'};
    var entry = new Metadata.Entry(given, given);
    given[0] = 'x';
    entry.keyBytes()[0] = 'x';
    entry.valueBytes()[0] = 'x';

    assertThat(entry).hasToString("a=a");
  }
}
