package io.arrowflux.ipc.framing;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.BatchHeader;
import io.arrowflux.ipc.format.Framing;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Schema;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A whole message on its way out. Its body still lies in the columns that it was made of. */
public final class OutgoingMessage implements Frame {
  /** Options without limits, so that any message that we wrote can be parsed again. */
  static final DecodeOptions NO_LIMITS =
      DecodeOptions.defaults()
          .withZeroCopy(true)
          .withMaxMetadataBytes(Integer.MAX_VALUE)
          .withMaxBodyBytes(Integer.MAX_VALUE)
          .withMaxNestingDepth(256);

  /** Bytes of the body, and the zeros that follow them. */
  public record Part(Bytes bytes, int padding) {}

  private final Kind kind;
  private final long offset;
  private final Bytes head;
  private final int metadataEnd;
  private final List<Part> parts;
  private final long bodyLength;
  final BatchHeader.@Nullable ForDictionary dictionary;

  /**
   * @param head the prefix, the metadata up to {@code metadataEnd}, and a small body
   * @param parts a large body
   */
  public OutgoingMessage(
      Kind kind,
      long offset,
      Bytes head,
      int metadataEnd,
      List<Part> parts,
      long bodyLength,
      BatchHeader.@Nullable ForDictionary dictionary) {
    this.kind = kind;
    this.offset = offset;
    this.head = head;
    this.metadataEnd = metadataEnd;
    this.parts = parts;
    this.bodyLength = bodyLength;
    this.dictionary = dictionary;
  }

  /** A schema or the end marker, with its prefix. */
  public static OutgoingMessage withoutBody(Kind kind, long offset, Bytes framed) {
    return new OutgoingMessage(kind, offset, framed, framed.length(), List.of(), 0, null);
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public long offset() {
    return offset;
  }

  @Override
  public Optional<Schema> schema() {
    return parsed().schema();
  }

  @Override
  public long rowCount() {
    return parsed().rowCount();
  }

  @Override
  public long paddingBytes() {
    return parsed().paddingBytes();
  }

  @Override
  public ByteBuffer metadata() {
    return head.slice(Framing.PREFIX_BYTES, metadataEnd - Framing.PREFIX_BYTES).toByteBuffer();
  }

  @Override
  public ByteBuffer body() {
    return joinedBody().toByteBuffer();
  }

  @Override
  public long bodyLength() {
    return bodyLength;
  }

  @Override
  public List<ByteBuffer> bodyChunks() {
    if (parts.isEmpty()) {
      return List.of(body());
    }
    var chunks = new Chunks();
    addParts(chunks);
    return Stream.generate(chunks::poll).takeWhile(Objects::nonNull).toList();
  }

  @Override
  public String toString() {
    return kind + " at byte " + offset;
  }

  /** Where the next message starts. */
  public long end() {
    return offset + metadataEnd + bodyLength;
  }

  int metadataEnd() {
    return metadataEnd;
  }

  void addTo(Chunks out) {
    out.add(head);
    addParts(out);
  }

  Bytes joinedBody() {
    if (parts.isEmpty()) {
      return head.slice(metadataEnd, (int) bodyLength);
    }
    Limits.checkBody(bodyLength, NO_LIMITS);
    byte[] joined = new byte[(int) bodyLength];
    int at = 0;
    for (Part part : parts) {
      part.bytes.copyTo(0, joined, at, part.bytes.length());
      at += part.bytes.length() + part.padding;
    }
    return Bytes.of(joined);
  }

  private void addParts(Chunks out) {
    for (int i = 0; i < parts.size(); i++) {
      out.add(parts.get(i).bytes, parts.get(i).padding);
    }
  }

  /** With the metadata alone. */
  private Message parsed() {
    return new Message(
        Message.tableOf(metadata(), NO_LIMITS),
        Body.EMPTY,
        0,
        offset,
        Message.Origin.STREAM,
        NO_LIMITS);
  }
}
