package io.arrowflux.handmade;

import io.arrowflux.column.Column;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.DictionaryFields;
import io.arrowflux.ipc.format.SchemaWriter;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Streams;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.MetadataVersion;

/** A stream taken apart, to be put together again as another producer would have written it. */
public final class RawStream {
  /** Where the node and the buffers of one array are in a batch. */
  public record Array(DataType type, RawBatch batch, int node, int firstBuffer) {
    public long length() {
      return batch.nodes.get(node).length();
    }

    public byte[] buffer(int index) {
      return batch.buffers.get(firstBuffer + index);
    }

    public void setBuffer(int index, byte[] bytes) {
      batch.buffers.set(firstBuffer + index, bytes);
    }
  }

  public final Schema schema;
  public final List<RawBatch> batches = new ArrayList<>();
  public boolean legacyFraming;
  public boolean bigEndian;
  private short version = MetadataVersion.V5;

  public RawStream(Schema schema, RawBatch... batches) {
    this.schema = schema;
    this.batches.addAll(List.of(batches));
  }

  /** Takes apart a stream or file that is not compressed. */
  public static RawStream of(byte[] stream) {
    List<Frame> frames = Streams.frames(stream);
    var raw = new RawStream(frames.get(0).schema().orElseThrow());
    frames.subList(1, frames.size() - 1).forEach(frame -> raw.batches.add(RawBatch.of(frame)));
    return raw;
  }

  public static RawStream of(Column column) {
    return of(Streams.encode(Streams.batchOf(column)));
  }

  public RawBatch lastBatch() {
    return batches.get(batches.size() - 1);
  }

  /** Every array of every batch, each parent before its children. */
  public List<Array> arrays() {
    List<Array> arrays = new ArrayList<>();
    for (RawBatch batch : batches) {
      int buffer = 0;
      int view = 0;
      List<DataType> types = fieldsOf(batch).stream().flatMap(RawStream::depthFirst).toList();
      for (int node = 0; node < types.size(); node++) {
        DataType type = types.get(node);
        arrays.add(new Array(type, batch, node, buffer));
        buffer += RawLayouts.bufferCount(type);
        buffer += RawLayouts.hasViews(type) ? batch.variadicCounts.get(view++).intValue() : 0;
      }
    }
    return arrays;
  }

  /** In V4 a union has a validity buffer. Call it after all that uses {@link #arrays}. */
  public RawStream toV4() {
    List<Array> arrays = arrays();
    Collections.reverse(arrays);
    arrays.stream()
        .filter(array -> array.type instanceof DataType.Union)
        .forEach(union -> union.batch.buffers.add(union.firstBuffer, new byte[0]));
    version = MetadataVersion.V4;
    batches.forEach(batch -> batch.version = version);
    return this;
  }

  public RawStream toBigEndian() {
    arrays().forEach(RawLayouts::swap);
    bigEndian = true;
    return this;
  }

  public RawMessage schemaMessage() {
    byte[] flatBuffer =
        SchemaWriter.message(schema, DictionaryFields.declaredIds(schema.fields()), bigEndian)
            .toArray();
    var reader = new FlatReader(flatBuffer);
    Wire.view(flatBuffer).putShort(reader.field(reader.root(), 0), version);
    return new RawMessage(flatBuffer, new byte[0]);
  }

  public byte[] endMarker() {
    return legacyFraming ? Wire.ints(0) : Wire.endMarker();
  }

  public byte[] bytes() {
    var out = new ByteArrayOutputStream();
    out.writeBytes(schemaMessage().framed(legacyFraming));
    batches.forEach(batch -> out.writeBytes(batch.message().framed(legacyFraming)));
    out.writeBytes(endMarker());
    return out.toByteArray();
  }

  private List<Field> fieldsOf(RawBatch batch) {
    return batch.dictionaryId == null
        ? schema.fields()
        : DictionaryFields.atAnyDepth(schema.fields()).stream()
            .filter(found -> found.type().id() == batch.dictionaryId)
            .findFirst()
            .orElseThrow()
            .valueFields();
  }

  private static Stream<DataType> depthFirst(Field field) {
    return Stream.concat(
        Stream.of(field.type()), field.type().children().stream().flatMap(RawStream::depthFirst));
  }
}
