package io.arrowflux.ipc.decode;

import io.arrowflux.column.Layouts;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.format.BatchTable;
import io.arrowflux.ipc.format.DictionaryFields;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.ipc.framing.Message;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.Schema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The dictionaries of one stream as they stand, within the limit on their memory. */
final class Dictionaries implements DictionaryLookup {
  /** Charged for each message, so that not even empty deltas are free. */
  private static final int MESSAGE_OVERHEAD = 128;

  /** The object that describes a buffer. */
  private static final int BUFFER_OVERHEAD = 48;

  private final Map<Long, Entry> entries = new HashMap<>();
  private final Set<Long> needed;
  private final boolean bigEndian;
  private final DecodeOptions options;
  private final List<Entry> waiting = new ArrayList<>();
  private int arrived;
  private long totalBytes;

  Dictionaries(Schema written, Schema selected, boolean bigEndian, DecodeOptions options) {
    this.bigEndian = bigEndian;
    this.options = options;
    needed = Set.copyOf(DictionaryFields.declaredIds(selected.fields()));
    for (DictionaryFields.Found field : DictionaryFields.atAnyDepth(written.fields())) {
      Entry entry = entries.computeIfAbsent(field.type().id(), id -> new Entry(field));
      if (!entry.field.type().values().equals(field.type().values())
          || !entry.innerIds.equals(innerIds(field))) {
        throw ArrowException.Kind.MALFORMED
            .because("fields with different values share dictionary %d", field.type().id())
            .inField(field.name());
      }
    }
  }

  /** The body of a dictionary message, or null if no selected column needs it. */
  @Nullable BatchBody open(Message message) {
    var table = new BatchTable(message.table());
    Entry entry = entries.get(table.dictionaryId());
    if (entry == null) {
      throw ArrowException.Kind.MALFORMED.because(
          "no field of the schema uses dictionary %d", table.dictionaryId());
    }
    if (!needed.contains(table.dictionaryId())) {
      return null;
    }
    if (message.origin() == Message.Origin.FOOTER && entry.hasArrived && !table.isDelta()) {
      throw replacedInFile(table.dictionaryId());
    }
    var body = new BatchBody(entry.plan(), table, message);
    long bytes = body.copiedBytes() + MESSAGE_OVERHEAD;
    if (!(table.isDelta() && entry.hasArrived)) { // kept as it is, until a delta has it copied
      bytes = Math.max(bytes, body.retainedBytes()) + (long) BUFFER_OVERHEAD * table.bufferCount();
    }
    for (int node = 0; node < table.nodeCount(); node++) { // a delta may force a bitmap on each
      bytes += Limits.rowCount(table.nodeLength(node)) / Byte.SIZE;
    }
    charge(entry, table.isDelta() ? bytes : bytes - entry.bytes);
    return body;
  }

  /** Takes a body that {@link #open} gave, once its work is done. */
  void add(BatchBody body, Message message) {
    Entry entry = entry(body.table.dictionaryId());
    if (!entry.hasArrived) {
      entry.hasArrived = true;
      arrived++;
    }
    if (!body.table.isDelta()) {
      entry.unread.clear();
    }
    entry.unread.add(new Unread(body, message));
    if (!mustWait(entry, message)) {
      entry.readUnread();
      return;
    }
    if (!entry.isWaiting) {
      entry.isWaiting = true;
      waiting.add(entry);
    }
    long uncharged = message.size() - (body.table.isDelta() ? 0 : message.bodyLength());
    charge(entry, uncharged + Unread.OVERHEAD);
  }

  /** An outer dictionary may come before its inner ones and, in a file, before their deltas. */
  private boolean mustWait(Entry entry, Message message) {
    return !entry.innerIds.isEmpty()
        && entry.innerIds.stream().anyMatch(id -> message.isInFile() || !entry(id).hasArrived);
  }

  /** Reads the dictionaries that waited for others. A record batch is about to use them. */
  void settle() {
    for (Entry entry : waiting) {
      entry.isWaiting = false;
      entry.readUnread();
    }
    waiting.clear();
  }

  boolean hasWaiting() {
    return !waiting.isEmpty();
  }

  boolean haveAllArrived() {
    return arrived == needed.size();
  }

  Set<Long> neededIds() {
    return needed;
  }

  long totalBytes() {
    return totalBytes;
  }

  @Override
  public @Nullable Dictionary get(long id) {
    return entry(id).current();
  }

  /** The dictionaries as they stand, for a batch that is read on another thread. */
  DictionaryLookup frozen() {
    Map<Long, @Nullable Dictionary> now = new HashMap<>();
    needed.forEach(id -> now.put(id, get(id)));
    return now::get;
  }

  private Entry entry(long id) {
    return Objects.requireNonNull(entries.get(id));
  }

  private void charge(Entry entry, long bytes) {
    entry.bytes += bytes;
    totalBytes += bytes;
    Limits.checkDictionaries(totalBytes, options);
  }

  private static ArrowException replacedInFile(long id) {
    return ArrowException.Kind.MALFORMED.because(
        "dictionary %d is replaced, which a file may not do", id);
  }

  private static List<Long> innerIds(DictionaryFields.Found field) {
    return DictionaryFields.inMessage(field.valueFields()).stream()
        .map(inner -> inner.type().id())
        .toList();
  }

  private record Unread(BatchBody body, Message message) {
    static final int OVERHEAD = 512;
  }

  private final class Entry {
    final DictionaryFields.Found field;
    final List<Long> innerIds;
    final Queue<Unread> unread = new ArrayDeque<>(1);
    boolean hasArrived;
    boolean isWaiting;
    long bytes;

    private @Nullable BatchPlan plan;
    private @Nullable Dictionary current;

    /** Exists from the first delta on. Batches share its buffers, which only ever grow. */
    private @Nullable LayoutBuilder growing;

    private InnerCosts innerCosts = new InnerCosts();

    Entry(DictionaryFields.Found field) {
      this.field = field;
      innerIds = innerIds(field);
    }

    BatchPlan plan() {
      if (plan == null) {
        plan = new BatchPlan(Schema.of(field.valueFields()), new int[] {0}, bigEndian, options);
      }
      return plan;
    }

    @Nullable Dictionary current() {
      readUnread();
      if (growing != null && (current == null || current.length() != growing.length())) {
        current =
            new Dictionary(
                growing.build(Finish.SNAPSHOT), current == null ? new Object() : current.lineage());
      }
      return current;
    }

    void readUnread() {
      for (Unread next = unread.poll(); next != null; next = unread.poll()) {
        try {
          Layout values = Layouts.of(BatchReader.read(next.body, Dictionaries.this), 0);
          boolean delta = next.body.table.isDelta();
          if (!delta && next.message.isInFile()) {
            requireExtension(values);
          }
          apply(values, delta);
        } catch (ArrowException e) {
          throw next.message.locate(e);
        }
      }
    }

    /**
     * In a file, a dictionary may be replaced only by one that starts with the same values, so that
     * every index keeps its meaning.
     */
    private void requireExtension(Layout values) {
      if (current != null && (growing != null || !new Dictionary(values).startsWith(current))) {
        throw replacedInFile(field.type().id());
      }
    }

    private void apply(Layout values, boolean delta) {
      Dictionary before = delta ? current : null;
      if (before == null) {
        innerCosts = new InnerCosts();
      }
      for (long id : innerIds) {
        Dictionary inner = get(id);
        charge(this, inner == null ? 0 : innerCosts.add(id, inner, entry(id).bytes));
      }
      if (before == null) {
        current = new Dictionary(values, new Object());
        growing = null;
        return;
      }
      if (growing == null) {
        growing = LayoutBuilder.of(values.type).appendRows(before.values(), 0, before.length());
      }
      growing.appendRows(values, 0, values.length);
    }
  }
}
