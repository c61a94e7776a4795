package io.arrowflux.ipc.encode;

import io.arrowflux.compute.Trim;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.format.BatchHeader;
import io.arrowflux.ipc.format.DictionaryFields;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.MergedDictionary;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the reader's copy of one dictionary up to date: by replacement, by delta, or not at all.
 */
final class DictionaryWriter {
  private final DictionaryFields.Found field;
  private final long id;
  private final DictionaryScope inner;
  private final boolean deltas;
  private final boolean inFile;

  /** What the columns since the last flush need. */
  private MergedDictionary needed;

  private @Nullable Dictionary sent;
  private @Nullable Dictionary lastSeen;
  private long rowsOfLastSeen;
  private boolean sharedByFields;

  DictionaryWriter(
      DictionaryFields.Found field, long id, DictionaryScope inner, EncodeOptions options) {
    this.field = field;
    this.id = id;
    this.inner = inner;
    inFile = options.format() == Format.FILE;
    // pyarrow reads no nested deltas
    deltas = options.dictionaryDeltas() && !inFile && inner.isEmpty();
    needed = new MergedDictionary(field.type());
  }

  boolean serves(DataType.Dictionary type) {
    return field.type().equals(type);
  }

  void serveAnotherField() {
    sharedByFields = true;
  }

  Stream<Long> ids() {
    return Stream.concat(Stream.of(id), inner.ids().stream());
  }

  Layout add(DictionaryLayout column) {
    try {
      return needed.add(
          shouldTrim(column) && Trim.isWorthwhile(column) ? Trim.dictionary(column) : column);
    } catch (ArrowException e) {
      throw e.inField(field.name());
    }
  }

  void flush(Queue<BatchMessage> out) {
    Dictionary dictionary = needed.build(Finish.SNAPSHOT);
    if (!inFile) { // there, one dictionary serves all batches
      needed = new MergedDictionary(field.type());
    }
    if (sent != null && (dictionary.length() == 0 || isCoveredBySent(dictionary))) {
      return;
    }
    int known =
        sent != null
                && (deltas || sent.length() == dictionary.length())
                && dictionary.startsWith(sent)
            ? sent.length()
            : 0;
    if (known == 0 || known < dictionary.length()) {
      Layout values = dictionary.values().slice(known, dictionary.length() - known);
      var message = new BatchMessage(values, new BatchHeader.ForDictionary(id, known > 0), inner);
      inner.flush(out);
      out.add(message);
    }
    sent = dictionary;
  }

  /**
   * Replacing a large dictionary for each small batch takes quadratic time and bytes. So a batch
   * gets only the values that it uses, until one dictionary has lasted long enough to be worth it.
   */
  private boolean shouldTrim(DictionaryLayout column) {
    Dictionary dictionary = column.dictionary;
    if (sent == null
        || inFile
        || (field.type().ordered() && sharedByFields) // two parts of it could not be merged
        || isCoveredBySent(dictionary)
        || (mayExtendSent(dictionary) && dictionary.startsWith(sent))) {
      rowsOfLastSeen = 0;
      return false;
    }
    boolean lasts = lastSeen != null && lastSeen.isSameAs(dictionary);
    rowsOfLastSeen = (lasts ? rowsOfLastSeen : 0) + column.length;
    lastSeen = dictionary;
    return rowsOfLastSeen < dictionary.length();
  }

  private boolean mayExtendSent(Dictionary dictionary) {
    return sent != null && (deltas || sent.length() == dictionary.length());
  }

  private boolean isCoveredBySent(Dictionary dictionary) {
    return sent != null
        && sent.sharesLineageWith(dictionary)
        && sent.length() >= dictionary.length();
  }
}
