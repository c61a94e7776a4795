/** Decodes and encodes Apache Arrow IPC as non-blocking Project Reactor operators. */
@SuppressWarnings("module") // the other modules are built after this one
module io.arrowflux.codec {
  requires transitive reactor.core;
  requires transitive org.reactivestreams;
  requires static transitive org.jspecify;
  requires com.github.luben.zstd_jni;
  requires org.lz4.java;
  requires static java.sql;
  requires static kafka.clients;
  requires static org.apache.arrow.memory.core;
  requires static org.apache.arrow.vector;
  requires static r2dbc.spi;
  requires static spring.core;
  requires static spring.jdbc;
  requires static spring.r2dbc;
  requires static spring.tx;

  exports io.arrowflux;
  exports io.arrowflux.arrowjava;
  exports io.arrowflux.column;
  exports io.arrowflux.error;
  exports io.arrowflux.flatbuf;
  exports io.arrowflux.ipc;
  exports io.arrowflux.jdbc;
  exports io.arrowflux.kafka;
  exports io.arrowflux.r2dbc;
  exports io.arrowflux.recording;
  exports io.arrowflux.rows;
  exports io.arrowflux.schema;
  exports io.arrowflux.sql;
  exports io.arrowflux.flux to
      io.arrowflux.transport,
      io.arrowflux.text,
      io.arrowflux.parquet;
  exports io.arrowflux.compute to
      io.arrowflux.text,
      io.arrowflux.parquet;
  exports io.arrowflux.file to
      io.arrowflux.text,
      io.arrowflux.parquet;
  exports io.arrowflux.layout to
      io.arrowflux.text,
      io.arrowflux.parquet;
  exports io.arrowflux.memory to
      io.arrowflux.text,
      io.arrowflux.parquet;
  exports io.arrowflux.value to
      io.arrowflux.text,
      io.arrowflux.parquet;
  exports io.arrowflux.error.internal to
      io.arrowflux.text;
  exports io.arrowflux.compression to
      io.arrowflux.parquet;
  exports io.arrowflux.work to
      io.arrowflux.parquet;
  exports io.arrowflux.sql.session to
      io.arrowflux.transport;
  exports io.arrowflux.protobuf to
      io.arrowflux.transport;
  exports io.arrowflux.rows.mapping to
      io.arrowflux.transport;
  exports io.arrowflux.ipc.framing to
      io.arrowflux.transport;
}
