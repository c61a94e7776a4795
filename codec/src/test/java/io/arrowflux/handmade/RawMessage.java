package io.arrowflux.handmade;

import com.google.flatbuffers.FlatBufferBuilder;
import io.arrowflux.schema.Metadata;
import io.arrowflux.testing.Streams;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MetadataVersion;

/** A message's FlatBuffer and body, built with Arrow's generated classes rather than with ours. */
public final class RawMessage {
  private final byte[] flatBuffer;
  private final byte[] body;

  public RawMessage(byte[] flatBuffer, byte[] body) {
    this.flatBuffer = flatBuffer;
    this.body = body;
  }

  /** A V5 message with no body. */
  public static RawMessage of(FlatBufferBuilder builder, byte headerType, int header) {
    return new RawMessage(
        finish(builder, MetadataVersion.V5, headerType, header, 0, Metadata.EMPTY), new byte[0]);
  }

  static byte[] finish(
      FlatBufferBuilder builder,
      short version,
      byte headerType,
      int header,
      long bodyLength,
      Metadata metadata) {
    int[] pairs =
        metadata.entries().stream()
            .mapToInt(
                pair ->
                    KeyValue.createKeyValue(
                        builder,
                        builder.createString(ByteBuffer.wrap(pair.keyBytes())),
                        builder.createString(ByteBuffer.wrap(pair.valueBytes()))))
            .toArray();
    int vector = pairs.length == 0 ? 0 : builder.createVectorOfTables(pairs);
    builder.finish(Message.createMessage(builder, version, headerType, header, bodyLength, vector));
    return builder.sizedByteArray();
  }

  public byte[] flatBuffer() {
    return flatBuffer;
  }

  public int bodyLength() {
    return body.length;
  }

  public byte[] framed() {
    return framed(false);
  }

  /** The legacy framing has no continuation marker. */
  public byte[] framed(boolean legacy) {
    int length = flatBuffer.length + (-(flatBuffer.length + (legacy ? 4 : 8)) & 7);
    return Streams.concat(
        legacy ? Wire.ints(length) : Wire.ints(-1, length),
        Arrays.copyOf(flatBuffer, length),
        body);
  }
}
