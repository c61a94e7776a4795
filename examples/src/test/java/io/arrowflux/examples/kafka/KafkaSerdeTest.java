package io.arrowflux.examples.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.Test;

class KafkaSerdeTest {
  private static final Schema SCHEMA = Schema.of(Field.required("id", DataType.INT32));

  private final RecordBatchDeserializer deserializer = new RecordBatchDeserializer();

  @Test
  void tombstonesStayNull() {
    assertThat(new RecordBatchSerializer().serialize("topic", null)).isNull();
    assertThat(deserializer.deserialize("topic", null)).isNull();
  }

  @Test
  void severalBatchesInOneValueAreJoined() {
    byte[] value =
        ArrowMessages.encodeStream(
            SCHEMA, List.of(batchOf(1, 2), batchOf(3)), EncodeOptions.defaults());

    assertThat(deserializer.deserialize("topic", value)).isEqualTo(batchOf(1, 2, 3));
  }

  @Test
  void valueWithoutBatchesKeepsItsSchema() {
    byte[] value = ArrowMessages.encodeStream(SCHEMA, List.of(), EncodeOptions.defaults());

    assertThat(deserializer.deserialize("topic", value)).isEqualTo(batchOf());
  }

  @Test
  void foreignValueIsASerializationException() {
    byte[] value = "{\"id\": 1}".getBytes(StandardCharsets.UTF_8);

    assertThatThrownBy(() -> deserializer.deserialize("topic", value))
        .isInstanceOf(SerializationException.class)
        .hasMessageContaining("not Arrow");
  }

  private static RecordBatch batchOf(Object... ids) {
    return RecordBatch.of(SCHEMA, Column.of(DataType.INT32, ids));
  }
}
