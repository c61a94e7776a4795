package io.arrowflux.ipc.decode;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.BatchTable;
import io.arrowflux.ipc.format.DictionaryFields;
import io.arrowflux.ipc.format.SchemaReader;
import io.arrowflux.ipc.framing.MemoryAccount;
import io.arrowflux.ipc.framing.Message;
import io.arrowflux.schema.Schema;
import io.arrowflux.work.Work;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives messages their meaning: it keeps the current schema and dictionaries, and reads by them.
 */
final class StreamReader {
  /** Checking more than this could hold an event loop for over a millisecond or two. */
  private static final long LIGHT_BYTES = 8 << 20;

  private static final long LIGHT_STRICT_BYTES = 4 << 20;
  private static final long LIGHT_SCHEMA_BYTES = 256 << 10;

  /** The objects of a schema take up to this many times the bytes that describe it. */
  private static final int SCHEMA_EXPANSION = 4;

  private record Stream(BatchPlan plan, Dictionaries dictionaries) {}

  private final DecodeOptions options;
  private final boolean schemasMayDiffer;
  private final MemoryAccount account;
  private final EarlyBatches early;
  private @Nullable Stream stream;
  private long schemaBytes;

  /** What is charged for the schema and the dictionaries. */
  private long keptBytes;

  StreamReader(DecodeOptions options, boolean schemasMayDiffer, MemoryAccount account) {
    this.options = options;
    this.schemasMayDiffer = schemasMayDiffer;
    this.account = account;
    early = new EarlyBatches(options);
  }

  /** Looks at a message's metadata. Null if there is nothing to read, or not yet. */
  @Nullable Step plan(Message message) {
    try {
      return switch (message.kind()) {
        case SCHEMA -> planSchema(message);
        case DICTIONARY_BATCH -> planDictionary(message);
        case RECORD_BATCH ->
            message.isInFile() && early.holds(message, stream().dictionaries)
                ? null
                : planBody(
                    message,
                    new BatchBody(stream().plan, new BatchTable(message.table()), message));
        case END -> {
          early.setDictionariesFinal(message.isInFile());
          yield null;
        }
      };
    } catch (ArrowException e) {
      throw message.locate(e);
    }
  }

  /**
   * Snapshots the dictionaries so that this batch can be read concurrently with later messages,
   * unless it may depend on dictionary values that are still to come.
   */
  void freezeDictionaries(Step step) {
    if (step.message.kind() == Frame.Kind.RECORD_BATCH) {
      Dictionaries dictionaries = stream().dictionaries;
      if (!dictionaries.hasWaiting() && !early.mayAwaitMore(step.message, dictionaries)) {
        step.frozenDictionaries = dictionaries.frozen();
      }
    }
  }

  /** Finishes a step whose jobs are done. With frozen dictionaries, it touches no other state. */
  @Nullable Event read(Step step) {
    BatchBody body = step.body;
    try {
      if (body == null) {
        Object aside = step.message.aside();
        return aside == null
            ? readSchema(step)
            : new Event.Aside(aside, step.message.storedBody().chargedBytes());
      }
      if (step.message.kind() == Frame.Kind.DICTIONARY_BATCH) {
        stream().dictionaries.add(body, step.message);
        settle(step);
        return null;
      }
      return step.frozenDictionaries == null
          ? readBatch(step, body)
          : rows(step, body, step.frozenDictionaries);
    } catch (ArrowException e) {
      throw step.message.locate(e);
    }
  }

  /** A batch that was put aside and is due now. It comes before any new message. */
  @Nullable Message resume() {
    return stream == null ? null : early.nextDue(stream.dictionaries);
  }

  /** Signals that no more dictionaries will arrive, so all deferred batches can be read. */
  void expectNoMore() {
    early.setDictionariesFinal(true);
  }

  /** Checks the deferred batches and the framer's buffered bytes together against one limit. */
  void checkGathered(long framerBytes) {
    early.checkWith(framerBytes);
  }

  Schema start(Schema written, boolean bigEndian) {
    var plan = new BatchPlan(written, options.columns(written), bigEndian, options);
    stream = new Stream(plan, new Dictionaries(written, plan.schema, bigEndian, options));
    return plan.schema;
  }

  private Step planSchema(Message message) {
    if (message.isInFile() && stream != null) {
      throw ArrowException.Kind.MALFORMED.because("a file has a second schema");
    }
    account.gate().onSchemaMessage(message.table().customMetadata(options));
    long size = message.storedSize();
    return new Step(
        message,
        null,
        size > LIGHT_SCHEMA_BYTES ? Work.Weight.HEAVY : null,
        (SCHEMA_EXPANSION - 1L) * message.table().reader().size());
  }

  private @Nullable Step planDictionary(Message message) {
    BatchBody body = stream().dictionaries.open(message);
    if (body == null) {
      account.adjust(-message.chargedBytes());
      return null;
    }
    return planBody(message, body);
  }

  private Step planBody(Message message, BatchBody body) {
    Work.Weight weight = body.decompressionWeight();
    if (weight == null
        && message.storedSize() > (options.strict() ? LIGHT_STRICT_BYTES : LIGHT_BYTES)) {
      weight = Work.Weight.HEAVY;
    }
    return new Step(message, body, weight, body.furtherBytes());
  }

  private @Nullable Event readBatch(Step step, BatchBody body) {
    Dictionaries dictionaries = stream().dictionaries;
    if (dictionaries.hasWaiting()) {
      dictionaries.settle();
    }
    try {
      return rows(step, body, dictionaries);
    } catch (ArrowException e) {
      if (!early.mayAwaitMore(step.message, dictionaries)
          || !DictionaryFields.isAt(body.plan.schema.fields(), e.fieldPath())) {
        throw e;
      }
      early.awaitTheEnd(step.message);
      account.adjust(-step.furtherBytes);
      return null;
    }
  }

  private static Event rows(Step step, BatchBody body, DictionaryLookup dictionaries) {
    return new Event.Rows(
        BatchReader.read(body, dictionaries),
        step.chargedBytes(),
        step.message.storedBody().loan());
  }

  /** Null if a further stream only continues the one before. */
  private @Nullable Event readSchema(Step step) {
    Message message = step.message;
    Schema before = stream == null ? null : stream.plan.schema;
    var reader = new SchemaReader(message.table(), options);
    Schema schema = start(reader.read(), reader.isBigEndian());
    if (stream().plan.leavesColumnsOut) {
      message.select(new ColumnSelection(stream().plan, stream().dictionaries.neededIds()));
    }
    schemaBytes = step.chargedBytes();
    settle(step);
    if (before == null || schemasMayDiffer) {
      return schema.equals(before) ? null : new Event.Start(schema);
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

  /**
   * Releases the step's memory charge, and updates the charge for the schema and dictionaries that
   * are kept.
   */
  private void settle(Step step) {
    long kept = schemaBytes + stream().dictionaries.totalBytes();
    account.adjust(kept - keptBytes - step.chargedBytes());
    keptBytes = kept;
  }

  private Stream stream() {
    return Objects.requireNonNull(stream, "the framer lets no batch come before a schema");
  }
}
