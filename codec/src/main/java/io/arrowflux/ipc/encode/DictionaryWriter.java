package io.arrowflux.ipc.encode;

import io.arrowflux.column.Column;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.internal.ColumnAccess;
import io.arrowflux.column.internal.Dictionary;
import io.arrowflux.column.internal.MergedDictionary;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.format.BatchHeader;
import io.arrowflux.ipc.format.DictionaryFields;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the reader's copy of one dictionary up to date: by replacement, by delta, or not at all.
 */
final class DictionaryWriter {
  // A growing dictionary this large, and this many times its batch, is not replaced whole.
  private static final int LARGE = 1024;
  private static final int TIMES_THE_BATCH = 8;

  private final DictionaryFields.Found field;
  private final long id;
  private final DictionaryScope inner;
  private final boolean deltas;
  private final boolean inFile;

  /** What the columns since the last flush need. */
  private MergedDictionary needed;

  private @Nullable Dictionary sent;
  private @Nullable Dictionary lastSeen;
  private boolean growing;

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

  Stream<Long> ids() {
    return Stream.concat(Stream.of(id), inner.ids().stream());
  }

  Column add(DictionaryColumn column) {
    try {
      return isTooLargeToRepeat(column) ? needed.addValuesInUse(column) : needed.add(column);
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
      Column values = dictionary.values().slice(known, dictionary.length() - known);
      var message = new BatchMessage(values, new BatchHeader.ForDictionary(id, known > 0), inner);
      inner.flush(out);
      out.add(message);
    }
    sent = dictionary;
  }

  /**
   * Replacing a dictionary that grows with each batch takes quadratic time and bytes. Once that
   * starts to show, each batch gets a dictionary of only the values that it uses.
   */
  private boolean isTooLargeToRepeat(DictionaryColumn column) {
    Dictionary dictionary = ColumnAccess.get().dictionaryOf(column);
    growing =
        lastSeen != null
            && lastSeen.sharesLineageWith(dictionary)
            && (growing || dictionary.length() > lastSeen.length());
    lastSeen = dictionary;
    return growing
        && !deltas
        && !inFile
        && !field.type().ordered()
        && !isCoveredBySent(dictionary)
        && dictionary.length() > Math.max(LARGE, (long) TIMES_THE_BATCH * column.length());
  }

  private boolean isCoveredBySent(Dictionary dictionary) {
    return sent != null
        && sent.sharesLineageWith(dictionary)
        && sent.length() >= dictionary.length();
  }
}
