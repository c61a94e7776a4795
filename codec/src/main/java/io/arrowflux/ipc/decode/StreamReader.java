package io.arrowflux.ipc.decode;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.compression.Work;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.BatchTable;
import io.arrowflux.ipc.format.DictionaryFields;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.ipc.format.SchemaReader;
import io.arrowflux.schema.Schema;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads messages as streams: it gives a {@link Schema}, then each {@link RecordBatch}. */
public final class StreamReader implements MessageReader {
  /** Checking more than this could hold an event loop for over a millisecond or two. */
  private static final long LIGHT_BYTES = 8 << 20;

  private static final long LIGHT_STRICT_BYTES = 4 << 20;
  private static final long LIGHT_SCHEMA_BYTES = 256 << 10;

  /** The objects that keep a message which was put aside. */
  private static final int MESSAGE_OVERHEAD = 256;

  private record Stream(BatchPlan plan, Dictionaries dictionaries) {}

  private final DecodeOptions options;
  private final boolean schemasMayDiffer;
  private @Nullable Stream stream;

  /** Accepted, and to be read by the next poll. */
  private @Nullable Message accepted;

  private @Nullable BatchBody acceptedBody;

  /** A file's batches that came before their dictionaries. */
  private final Deque<Message> early = new ArrayDeque<>(0);

  private long earlyBytes;

  /** Whether a file has no dictionary or delta still to come. */
  private boolean dictionariesAreFinal;

  private boolean awaitsDelta;

  /** Where schemas may differ, each new one is given too. Otherwise that is an error. */
  public StreamReader(DecodeOptions options, boolean schemasMayDiffer) {
    this.options = options;
    this.schemasMayDiffer = schemasMayDiffer;
  }

  /** Starts a stream whose schema came separately. */
  public void start(Schema schema) {
    start(schema, false);
  }

  @Override
  public @Nullable Work accept(Message message) {
    try {
      return switch (message.kind()) {
        case SCHEMA -> acceptSchema(message);
        case DICTIONARY_BATCH -> acceptBody(message, stream().dictionaries.open(message));
        case RECORD_BATCH -> acceptBatch(message);
        case END -> {
          dictionariesAreFinal = message.isInFile();
          yield null;
        }
      };
    } catch (ArrowException e) {
      throw message.locate(e);
    }
  }

  @Override
  public @Nullable Object poll() {
    Message message = accepted;
    BatchBody body = acceptedBody;
    if (message == null) {
      return null;
    }
    accepted = null;
    acceptedBody = null;
    try {
      return body == null ? readSchema(message) : read(body, message);
    } catch (ArrowException e) {
      throw message.locate(e);
    }
  }

  @Override
  public @Nullable Message resume() {
    if (early.isEmpty() || !fileBatchesAreDue()) {
      return null;
    }
    Message message = early.remove();
    earlyBytes -= message.size() + MESSAGE_OVERHEAD;
    return message;
  }

  @Override
  public long reserveWith(long framerBytes) {
    if (!early.isEmpty()) {
      try {
        Limits.checkGathered(earlyBytes + framerBytes, options);
      } catch (ArrowException e) {
        throw early.getLast().locate(e);
      }
    }
    return earlyBytes + framerBytes;
  }

  private @Nullable Work acceptSchema(Message message) {
    if (message.isInFile() && stream != null) {
      throw ArrowException.Kind.MALFORMED.because("a file has a second schema");
    }
    accepted = message;
    return message.size() > LIGHT_SCHEMA_BYTES ? Work.CHANGE_THREAD : null;
  }

  private @Nullable Work acceptBatch(Message message) {
    if (message.isInFile() && mustWait(message)) {
      early.addLast(reserving(message));
      return null;
    }
    return acceptBody(
        message, new BatchBody(stream().plan, new BatchTable(message.table()), message));
  }

  private boolean mustWait(Message batch) {
    if (batch.origin() == Message.Origin.FOOTER && !dictionariesAreFinal) {
      dictionariesAreFinal = true;
      return !early.isEmpty();
    }
    return !fileBatchesAreDue();
  }

  private boolean fileBatchesAreDue() {
    return dictionariesAreFinal || (!awaitsDelta && stream().dictionaries.haveAllArrived());
  }

  private Message reserving(Message batch) {
    earlyBytes += batch.size() + MESSAGE_OVERHEAD;
    Limits.checkGathered(earlyBytes, options);
    return batch;
  }

  private @Nullable Work acceptBody(Message message, @Nullable BatchBody body) {
    if (body == null) {
      return null;
    }
    accepted = message;
    acceptedBody = body;
    if (body.isCompressed()) {
      return body.work();
    }
    return message.size() > (options.strict() ? LIGHT_STRICT_BYTES : LIGHT_BYTES)
        ? Work.CHANGE_THREAD
        : null;
  }

  private @Nullable RecordBatch read(BatchBody body, Message message) {
    Dictionaries dictionaries = stream().dictionaries;
    if (message.kind() == Frame.Kind.DICTIONARY_BATCH) {
      dictionaries.add(body, message);
      return null;
    }
    if (dictionaries.hasWaiting()) {
      dictionaries.settle();
    }
    try {
      return BatchReader.read(body, dictionaries);
    } catch (ArrowException e) {
      if (!message.isInFile()
          || dictionariesAreFinal
          || !DictionaryFields.isAt(body.plan.schema.fields(), e.fieldPath())) {
        throw e;
      }
      awaitsDelta = true; // in a file, a batch may use a delta that comes after it
      early.addFirst(reserving(message));
      return null;
    }
  }

  /** Null if a further stream only continues the one before. */
  private @Nullable Schema readSchema(Message message) {
    Schema before = stream == null ? null : stream.plan.schema;
    var reader = new SchemaReader(message.table(), options);
    Schema schema = start(reader.read(), reader.isBigEndian());
    if (before == null || schemasMayDiffer) {
      return schema.equals(before) ? null : schema;
    }
    try {
      before.requireSameFields(schema);
      return null;
    } catch (ArrowException e) {
      throw new ArrowException(
          e.kind(),
          "a further stream follows, which only decodeEach reads, since it has a schema "
              + e.getMessage(),
          e);
    }
  }

  private Schema start(Schema written, boolean bigEndian) {
    var plan = new BatchPlan(written, options.columns(written), bigEndian, options);
    stream = new Stream(plan, new Dictionaries(written, plan.schema, bigEndian, options));
    return plan.schema;
  }

  private Stream stream() {
    return Objects.requireNonNull(stream, "the framer lets no batch come before a schema");
  }
}
