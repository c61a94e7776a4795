package io.arrowflux.kafka;

import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** Our options, and Kafka's limit on a record's size, from a client's properties. */
final class KafkaOptions {
  static final String COMPRESSION = "arrowflux.compression";
  static final String MAX_BODY_BYTES = "arrowflux.max.body.bytes";
  static final String COLUMNS = "arrowflux.columns";

  private static final int KAFKAS_DEFAULT_LIMIT = 1 << 20;
  private static final ConfigDef DEFINITION =
      new ConfigDef()
          .define(
              COMPRESSION,
              ConfigDef.Type.STRING,
              "none",
              ConfigDef.CaseInsensitiveValidString.in("none", "lz4", "zstd"),
              Importance.MEDIUM,
              "How a batch's buffers are compressed.")
          .define(
              MAX_BODY_BYTES,
              ConfigDef.Type.INT,
              DecodeOptions.defaults().maxBodyBytes(),
              ConfigDef.Range.atLeast(1),
              Importance.LOW,
              "The largest batch that is read, once decompressed.")
          .define(
              COLUMNS,
              ConfigDef.Type.LIST,
              List.of(),
              Importance.LOW,
              "The columns that are read; all if empty.")
          .define(
              ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
              ConfigDef.Type.INT,
              KAFKAS_DEFAULT_LIMIT,
              Importance.LOW,
              "The largest record that is made.");

  private final AbstractConfig config;

  KafkaOptions(Map<?, ?> properties) {
    config = new AbstractConfig(DEFINITION, properties, false);
  }

  EncodeOptions encoding() {
    return EncodeOptions.defaults()
        .withCompression(
            Compression.valueOf(config.getString(COMPRESSION).toUpperCase(Locale.ROOT)));
  }

  DecodeOptions decoding() {
    DecodeOptions limited =
        DecodeOptions.defaults()
            .withMaxBodyBytes(config.getInt(MAX_BODY_BYTES))
            .withMaxDictionaryBytes(config.getInt(MAX_BODY_BYTES));
    List<String> columns = config.getList(COLUMNS);
    return columns.isEmpty() ? limited : limited.withColumns(columns.toArray(String[]::new));
  }

  int maxRecordBytes() {
    return config.getInt(ProducerConfig.MAX_REQUEST_SIZE_CONFIG);
  }
}
