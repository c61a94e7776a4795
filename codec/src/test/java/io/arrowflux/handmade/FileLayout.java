package io.arrowflux.handmade;

import io.arrowflux.ipc.format.DictionaryFields;
import io.arrowflux.ipc.format.Footer;
import io.arrowflux.schema.Metadata;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** What the writers of Arrow files put between the magic and the first batch. */
public enum FileLayout {
  /** As pyarrow and flechette write. */
  STREAM_AT_BYTE_8,
  /** As arrow-rs writes. */
  STREAM_AFTER_PADDING,
  /** As Polars writes. */
  SCHEMA_WITHOUT_PREFIX,
  /** As apache-arrow for JavaScript writes. */
  NO_SCHEMA;

  public byte[] file(RawStream stream) {
    return file(stream, UnaryOperator.identity());
  }

  /** {@code listed} changes the record batches that the footer lists. */
  public byte[] file(RawStream stream, UnaryOperator<List<Footer.Block>> listed) {
    var out = new ByteArrayOutputStream();
    out.writeBytes(Arrays.copyOf(Wire.text("ARROW1"), this == STREAM_AFTER_PADDING ? 64 : 8));
    RawMessage schema = stream.schemaMessage();
    if (this != NO_SCHEMA) {
      out.writeBytes(
          this == SCHEMA_WITHOUT_PREFIX
              ? schema.flatBuffer()
              : schema.framed(stream.legacyFraming));
      out.writeBytes(new byte[-out.size() & 7]);
    }
    List<Footer.Block> dictionaries = new ArrayList<>();
    List<Footer.Block> batches = new ArrayList<>();
    for (RawBatch batch : stream.batches) {
      RawMessage message = batch.message();
      byte[] framed = message.framed(stream.legacyFraming);
      (batch.dictionaryId == null ? batches : dictionaries)
          .add(
              new Footer.Block(
                  out.size(), framed.length - message.bodyLength(), message.bodyLength()));
      out.writeBytes(framed);
    }
    out.writeBytes(stream.endMarker());
    List<Long> ids = DictionaryFields.declaredIds(stream.schema.fields());
    out.writeBytes(
        Footer.write(stream.schema, ids, dictionaries, listed.apply(batches), Metadata.EMPTY)
            .toArray());
    return out.toByteArray();
  }
}
