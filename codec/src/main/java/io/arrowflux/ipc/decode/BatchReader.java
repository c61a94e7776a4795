package io.arrowflux.ipc.decode;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.format.BatchTable;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.layout.BufferSource;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a body into a batch, with every column checked. A plain column, of fixed-width values or
 * booleans, is checked from the metadata alone, and only made when someone asks for it.
 */
final class BatchReader implements BufferSource {
  private final BatchBody body;
  private final BatchTable table;

  /** Null once the batch is checked: it must not keep later dictionaries alive. */
  private final @Nullable DictionaryLookup dictionaries;

  private int node;
  private int buffer;
  private int view;
  private long bufferBytes;

  private BatchReader(BatchBody body, @Nullable DictionaryLookup dictionaries) {
    this.body = body;
    this.dictionaries = dictionaries;
    table = body.table;
  }

  static RecordBatch read(BatchBody body, DictionaryLookup dictionaries) {
    BatchPlan plan = body.plan;
    var reader = new BatchReader(body, dictionaries);
    boolean mayWait = !(plan.bigEndian || plan.options.strict() || body.isCompressed());
    var columns = new Layout[plan.positions.length];
    for (int column = 0; column < columns.length; column++) {
      if (!(mayWait && reader.isSoundPlainColumn(plan.positions[column]))) {
        columns[column] = reader.readColumn(column);
      }
    }
    body.checkOverlap(reader.bufferBytes);
    return Layouts.lazyBatch(
        plan.schema,
        body.rows,
        body.table.metadata(plan.options),
        columns,
        column -> new BatchReader(body, null).readColumn(column),
        plan.options.reusedMemory());
  }

  /**
   * Checks a plain column from the metadata alone. If this returns false, the column is read in
   * full, which reports the fault if there is one.
   */
  private boolean isSoundPlainColumn(int position) {
    long bitWidth = body.plan.plainBitWidths[position];
    int plainNode = body.plan.nodesBefore[position];
    if (bitWidth < 0 || bitWidth > Integer.MAX_VALUE || table.nodeLength(plainNode) != body.rows) {
      return false;
    }
    int validity = body.first(position);
    long nulls = table.nullCount(plainNode);
    long validityLength = nulls == 0 ? 0 : table.bufferLength(validity);
    if (nulls != 0
        && (nulls < 0
            || nulls > body.rows
            || validityLength < Bitmap.byteLength(body.rows)
            || !body.isInBody(validity, validityLength))) {
      return false;
    }
    long valuesLength = table.bufferLength(validity + 1);
    if (!body.isInBody(validity + 1, valuesLength)
        || valuesLength * Byte.SIZE < body.rows * bitWidth) {
      return false;
    }
    bufferBytes += validityLength + valuesLength;
    return true;
  }

  private Layout readColumn(int column) {
    BatchPlan plan = body.plan;
    int position = plan.positions[column];
    node = plan.nodesBefore[position];
    buffer = body.first(position);
    view = plan.viewsBefore[position];
    Field field = plan.schema.field(column);
    if (table.nodeLength(node) != body.rows) {
      throw ArrowException.Kind.MALFORMED
          .because(
              "the batch has %d rows, but the column's length is %d",
              body.rows, table.nodeLength(node))
          .inField(field.name());
    }
    return LayoutKind.read(field, this);
  }

  @Override
  public int nextNode() {
    return Limits.rowCount(table.nodeLength(node++));
  }

  @Override
  public @Nullable Bitmap nextValidity(int length) {
    long nulls = table.nullCount(node - 1);
    if (nulls == 0 && !strict()) {
      buffer++;
      return null;
    }
    if (nulls > length || nulls < -1) { // some writers give -1 for "not counted"
      throw ArrowException.Kind.MALFORMED.because("the null count is %d in %d rows", nulls, length);
    }
    Bytes bytes = nextBuffer();
    Bitmap validity =
        nulls <= 0 && bytes.length() == 0
            ? null
            : new Bitmap(BufferSource.prefix(bytes, Bitmap.byteLength(length), "validity"));
    if (strict()) {
      int counted = validity == null ? 0 : length - validity.countSet(length);
      if (counted != nulls) {
        throw ArrowException.Kind.MALFORMED.because(
            "the null count is %d, but the validity bitmap has %d nulls", nulls, counted);
      }
    }
    return nulls == 0 ? null : validity;
  }

  @Override
  public void skipUnionValidity() {
    if (body.unionsHaveValidity) {
      if (table.nullCount(node - 1) > 0) {
        throw ArrowException.Kind.UNSUPPORTED.because(
            "a union has nulls of its own, which the format dropped in Arrow 1.0");
      }
      buffer++;
    }
  }

  @Override
  public Bytes nextBuffer() {
    Bytes bytes = body.buffer(buffer++);
    if (!body.isCompressed()) {
      bufferBytes += bytes.length();
      body.checkOverlap(bufferBytes);
    }
    return bytes;
  }

  @Override
  public int nextVariadicCount() {
    return body.variadicCount(view++);
  }

  @Override
  public @Nullable Dictionary dictionary(long id) {
    return Objects.requireNonNull(dictionaries).get(id);
  }

  @Override
  public boolean bigEndian() {
    return body.plan.bigEndian;
  }

  @Override
  public boolean strict() {
    return body.plan.options.strict();
  }
}
