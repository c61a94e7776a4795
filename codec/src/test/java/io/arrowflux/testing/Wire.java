package io.arrowflux.testing;

import io.arrowflux.ipc.Frame;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;

/** What a stream's messages say, read with Arrow's own generated FlatBuffer classes. */
public final class Wire {
  /** Where a buffer lies in its body. */
  public record Span(int offset, int length) {}

  private Wire() {}

  /** One word per message, such as "batch 3", "dictionary 5" or "delta 2", with its rows. */
  public static List<String> outline(byte[] stream) {
    return Streams.frames(stream).stream()
        .filter(Wire::hasBody)
        .map(frame -> name(frame) + " " + frame.rowCount())
        .toList();
  }

  public static boolean hasBody(Frame frame) {
    return frame.kind() == Frame.Kind.RECORD_BATCH || frame.kind() == Frame.Kind.DICTIONARY_BATCH;
  }

  public static List<Span> buffers(Frame frame) {
    RecordBatch batch =
        frame.kind() == Frame.Kind.DICTIONARY_BATCH
            ? dictionary(frame).data()
            : (RecordBatch) Message.getRootAsMessage(frame.metadata()).header(new RecordBatch());
    return IntStream.range(0, batch.buffersLength())
        .mapToObj(i -> new Span((int) batch.buffers(i).offset(), (int) batch.buffers(i).length()))
        .toList();
  }

  private static String name(Frame frame) {
    if (frame.kind() == Frame.Kind.RECORD_BATCH) {
      return "batch";
    }
    return dictionary(frame).isDelta() ? "delta" : "dictionary";
  }

  private static DictionaryBatch dictionary(Frame frame) {
    return (DictionaryBatch)
        Message.getRootAsMessage(frame.metadata()).header(new DictionaryBatch());
  }
}
