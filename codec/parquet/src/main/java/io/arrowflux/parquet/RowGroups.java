package io.arrowflux.parquet;

import io.arrowflux.ArrowStream;
import io.arrowflux.RebatchOptions;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.InOrder;
import io.arrowflux.flux.Stage;
import io.arrowflux.flux.StageOperator;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/**
 * Writes a file: each row group, whose columns are encoded in parallel, and then the footer that
 * lists them.
 */
final class RowGroups implements Stage<RowGroups.Encoded, ByteBuffer> {
  /** The chunks of one field of a row group. */
  record Encoded(int rows, int field, List<ColumnWriter.Chunk> chunks) {}

  private record Part(RecordBatch group, int field) {}

  private final Schema schema;
  private final WrittenSchema written;
  private final List<RowGroup> groups = new ArrayList<>();
  private final Queue<Bytes> out = new ArrayDeque<>(List.of(FileFooter.MAGIC));
  private long position = FileFooter.MAGIC.length();

  private RowGroups(Schema schema, WrittenSchema written) {
    this.schema = schema;
    this.written = written;
  }

  static Flux<ByteBuffer> encode(ArrowStream stream, Settings settings) {
    Schema schema = stream.schema();
    var written = new WrittenSchema(schema);
    Flux<RecordBatch> batches =
        stream
            .batches()
            .map(
                batch -> {
                  schema.requireSameFields(batch.schema());
                  return Layouts.keepable(batch);
                });
    // Joining batches into a row group is slow too, so first move off the source's thread.
    Flux<Part> parts =
        ArrowStream.of(schema, batches.publishOn(Schedulers.boundedElastic(), 1))
            .rebatch(
                RebatchOptions.ofBytes(settings.rowGroupBytes).withMaxRows(settings.rowGroupRows))
            .batches()
            .filter(group -> group.rowCount() > 0)
            .concatMapDelayError(
                group -> Flux.range(0, schema.fields().size()).map(field -> new Part(group, field)),
                0);
    Flux<Encoded> encoded =
        InOrder.map(
            parts,
            Schedulers.boundedElastic(),
            part -> {
              List<Entries> leaves =
                  Shredding.of(schema.field(part.field), Layouts.of(part.group, part.field));
              return new Encoded(
                  part.group.rowCount(),
                  part.field,
                  IntStream.range(0, leaves.size())
                      .mapToObj(
                          i ->
                              ColumnWriter.write(
                                  written.leaves.get(part.field).get(i),
                                  leaves.get(i),
                                  settings.compression))
                      .toList());
            });
    return new StageOperator<Encoded, ByteBuffer>(encoded, wake -> new RowGroups(schema, written));
  }

  @Override
  public void accept(Encoded field) {
    if (field.field == 0) {
      groups.add(new RowGroup(new ArrayList<>(), 0, field.rows).setFile_offset(position));
    }
    RowGroup group = groups.get(groups.size() - 1);
    for (ColumnWriter.Chunk chunk : field.chunks) {
      ColumnMetaData metadata = chunk.metadata();
      metadata.setData_page_offset(position + metadata.getData_page_offset());
      if (metadata.isSetDictionary_page_offset()) {
        metadata.setDictionary_page_offset(position);
      }
      group.addToColumns(new ColumnChunk(0).setMeta_data(metadata));
      position += metadata.getTotal_compressed_size();
      group
          .setTotal_byte_size(group.getTotal_byte_size() + metadata.getTotal_uncompressed_size())
          .setTotal_compressed_size(position - group.getFile_offset());
      out.addAll(chunk.bytes());
    }
  }

  @Override
  public void finish() {
    int leaves = written.leaves.stream().mapToInt(List::size).sum();
    out.add(
        FileFooter.write(
            new FileMetaData(
                    2,
                    written.elements,
                    groups.stream().mapToLong(RowGroup::getNum_rows).sum(),
                    groups)
                .setKey_value_metadata(StoredSchema.write(schema))
                .setColumn_orders(
                    Collections.nCopies(leaves, ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())))
                .setCreated_by("arrowflux version 0.1.0 (build 0)")));
  }

  @Override
  public @Nullable ByteBuffer poll(boolean wanted) {
    Bytes next = out.poll();
    return next == null ? null : next.toByteBuffer();
  }
}
