package io.arrowflux.column;

import io.arrowflux.column.internal.Dictionary;
import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Packing;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Joins batches column by column, into buffers that are sized first. */
final class Concat {
  private Concat() {}

  static RecordBatch batches(List<RecordBatch> batches) {
    RecordBatch first = batches.get(0);
    Schema schema = first.schema();
    Metadata metadata = first.metadata();
    long rows = 0;
    for (RecordBatch batch : batches) {
      schema.requireSameFields(batch.schema());
      metadata = metadata.equals(batch.metadata()) ? metadata : Metadata.EMPTY;
      rows += batch.rowCount();
    }
    if (rows > Integer.MAX_VALUE) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "a column holds at most %d values", Integer.MAX_VALUE);
    }
    List<ColumnBuilder> builders = joined(schema.fields(), batches);
    return RecordBatch.ofEqualLengths(
        schema,
        (int) rows,
        metadata,
        Packing.pack(finish -> builders.stream().map(each -> each.build(finish)).toList()));
  }

  /** Goes batch by batch where it can, since a small batch's columns lie together in memory. */
  private static List<ColumnBuilder> joined(List<Field> fields, List<RecordBatch> batches) {
    Column[][] pieces = new Column[fields.size()][batches.size()];
    for (int piece = 0; piece < batches.size(); piece++) {
      for (int i = 0; i < pieces.length; i++) {
        pieces[i][piece] = batches.get(piece).column(i);
      }
    }
    List<ColumnBuilder> builders = fields.stream().map(Layout::builder).toList();
    for (int i = 0; i < pieces.length; i++) {
      if (fields.get(i).type() instanceof DataType.Dictionary && !extendOneAnother(pieces[i])) {
        pieces[i] = parts(pieces[i], piece -> trimmed((DictionaryColumn) piece));
      }
      reserve(builders.get(i), pieces[i]);
    }
    for (int piece = 0; piece < batches.size(); piece++) {
      for (int i = 0; i < pieces.length; i++) {
        builders.get(i).copy(pieces[i][piece], 0, pieces[i][piece].length);
      }
    }
    return builders;
  }

  private static void reserve(ColumnBuilder builder, Column[] pieces) {
    long rows = 0;
    long bytes = 0;
    for (Column piece : pieces) {
      rows += piece.length;
      if (piece instanceof BinaryColumn binary) {
        bytes += binary.offsets.get(binary.length) - binary.offsets.get(0);
      }
    }
    builder.reserve((int) Math.min(Integer.MAX_VALUE, rows));
    if (builder instanceof BinaryColumn.Builder binary) {
      binary.data.reserve(bytes);
    } else if (builder instanceof StructColumn.Builder) {
      for (int i = 0; i < builder.field.type().children().size(); i++) {
        int child = i;
        reserve(builder.child(i), parts(pieces, piece -> ((StructColumn) piece).child(child)));
      }
    } else if (builder instanceof OffsetListColumn.Builder) {
      reserve(builder.child(0), parts(pieces, piece -> ((OffsetListColumn) piece).ownElements()));
    }
  }

  private static Column[] parts(Column[] pieces, UnaryOperator<Column> part) {
    return Stream.of(pieces).map(part).toArray(Column[]::new);
  }

  /** If so, the longest dictionary serves all, and is not copied. */
  private static boolean extendOneAnother(Column[] pieces) {
    Dictionary longest = ((DictionaryColumn) pieces[0]).dictionary;
    for (Column piece : pieces) {
      Dictionary next = ((DictionaryColumn) piece).dictionary;
      if (next.startsWith(longest)) {
        longest = next;
      } else if (!longest.startsWith(next)) {
        return false;
      }
    }
    return true;
  }

  /** Merging a whole dictionary for a few rows would make a stream's time quadratic. */
  private static Column trimmed(DictionaryColumn piece) {
    return ((DataType.Dictionary) piece.type).ordered() || !Trim.isWorthwhile(piece)
        ? piece
        : Trim.dictionary(piece);
  }
}
