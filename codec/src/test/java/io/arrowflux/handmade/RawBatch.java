package io.arrowflux.handmade;

import com.google.flatbuffers.FlatBufferBuilder;
import io.arrowflux.ipc.Frame;
import io.arrowflux.schema.Metadata;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Streams;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;

/** A record or dictionary batch taken apart, so that a test can change or break any part. */
public final class RawBatch {
  public record Node(long length, long nulls) {}

  public record Span(long offset, long length) {}

  public short version = MetadataVersion.V5;
  public long rows;
  public final List<Node> nodes = new ArrayList<>();
  public final List<byte[]> buffers = new ArrayList<>();
  public final List<Long> variadicCounts = new ArrayList<>();
  public Metadata metadata = Metadata.EMPTY;

  /** Null where the message has no such thing. */
  public Byte codec;

  public Long dictionaryId;
  public boolean delta;

  /** Bytes of rubbish in front of each buffer. */
  public int gap;

  /** Changes where the header says that the buffers are. */
  public UnaryOperator<List<Span>> spans = UnaryOperator.identity();

  /** Null for the true length. */
  public Long announcedBodyLength;

  /** One flat column without nulls, whose validity buffer is added. */
  public static RawBatch of(long rows, byte[]... buffers) {
    var batch = new RawBatch();
    batch.rows = rows;
    batch.nodes.add(new Node(rows, 0));
    batch.buffers.add(new byte[0]);
    batch.buffers.addAll(List.of(buffers));
    return batch;
  }

  static RawBatch of(Frame frame) {
    var raw = new RawBatch();
    Message message = Message.getRootAsMessage(frame.metadata());
    RecordBatch batch;
    if (frame.kind() == Frame.Kind.DICTIONARY_BATCH) {
      var dictionary = (DictionaryBatch) message.header(new DictionaryBatch());
      raw.dictionaryId = dictionary.id();
      raw.delta = dictionary.isDelta();
      batch = dictionary.data();
    } else {
      batch = (RecordBatch) message.header(new RecordBatch());
    }
    raw.rows = batch.length();
    for (int i = 0; i < batch.nodesLength(); i++) {
      raw.nodes.add(new Node(batch.nodes(i).length(), batch.nodes(i).nullCount()));
    }
    for (int i = 0; i < batch.buffersLength(); i++) {
      Buffer buffer = batch.buffers(i);
      raw.buffers.add(
          Chunker.bytesOf(frame.body().slice((int) buffer.offset(), (int) buffer.length())));
    }
    for (int i = 0; i < batch.variadicBufferCountsLength(); i++) {
      raw.variadicCounts.add(batch.variadicBufferCounts(i));
    }
    return raw;
  }

  public RawBatch asDictionary(long id, boolean isDelta) {
    dictionaryId = id;
    delta = isDelta;
    return this;
  }

  /** Replaces each buffer, empty ones too, by its length and a frame. */
  public void compress(byte compression, UnaryOperator<byte[]> frame) {
    codec = compression;
    buffers.replaceAll(buffer -> Streams.concat(Wire.longs(buffer.length), frame.apply(buffer)));
  }

  public byte[] framed() {
    return message().framed();
  }

  public RawMessage message() {
    var body = new ByteArrayOutputStream();
    List<Span> written = new ArrayList<>();
    for (byte[] buffer : buffers) {
      body.writeBytes(Wire.text("?".repeat(gap)));
      written.add(new Span(body.size(), buffer.length));
      body.writeBytes(buffer);
      body.writeBytes(new byte[-body.size() & 7]);
    }
    var builder = new FlatBufferBuilder();
    int header = table(builder, spans.apply(written));
    if (dictionaryId != null) {
      header = DictionaryBatch.createDictionaryBatch(builder, dictionaryId, header, delta);
    }
    byte type = dictionaryId == null ? MessageHeader.RecordBatch : MessageHeader.DictionaryBatch;
    long length = announcedBodyLength == null ? body.size() : announcedBodyLength;
    return new RawMessage(
        RawMessage.finish(builder, version, type, header, length, metadata), body.toByteArray());
  }

  private int table(FlatBufferBuilder builder, List<Span> listed) {
    RecordBatch.startNodesVector(builder, nodes.size());
    for (int i = nodes.size() - 1; i >= 0; i--) {
      FieldNode.createFieldNode(builder, nodes.get(i).length, nodes.get(i).nulls);
    }
    int nodeVector = builder.endVector();
    RecordBatch.startBuffersVector(builder, listed.size());
    for (int i = listed.size() - 1; i >= 0; i--) {
      Buffer.createBuffer(builder, listed.get(i).offset, listed.get(i).length);
    }
    int bufferVector = builder.endVector();
    int counts =
        RecordBatch.createVariadicBufferCountsVector(
            builder, variadicCounts.stream().mapToLong(count -> count).toArray());
    int compression =
        codec == null ? 0 : BodyCompression.createBodyCompression(builder, codec, (byte) 0);
    return RecordBatch.createRecordBatch(
        builder, rows, nodeVector, bufferVector, compression, counts);
  }
}
