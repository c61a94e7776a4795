package io.arrowflux.compute;

import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.layout.OffsetListLayout;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.memory.Packing;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Joins batches column by column, into buffers that are sized first. */
public final class Concat {
  private Concat() {}

  /**
   * For each field, its pieces in one layout. It goes batch by batch where it can, since a small
   * batch's columns lie together in memory.
   *
   * @param pieces by field, then by batch
   */
  public static List<Layout> columns(List<Field> fields, Layout[][] pieces) {
    List<LayoutBuilder> builders = fields.stream().map(LayoutKind::builder).toList();
    for (int i = 0; i < pieces.length; i++) {
      if (fields.get(i).type() instanceof DataType.Dictionary && !extendOneAnother(pieces[i])) {
        pieces[i] = parts(pieces[i], piece -> trimmed((DictionaryLayout) piece));
      }
      reserve(builders.get(i), pieces[i]);
    }
    for (int piece = 0; pieces.length > 0 && piece < pieces[0].length; piece++) {
      for (int i = 0; i < pieces.length; i++) {
        builders.get(i).copy(pieces[i][piece], 0, pieces[i][piece].length);
      }
    }
    return Packing.pack(finish -> builders.stream().map(each -> each.build(finish)).toList());
  }

  private static void reserve(LayoutBuilder builder, Layout[] pieces) {
    long rows = 0;
    long bytes = 0;
    for (Layout piece : pieces) {
      rows += piece.length;
      if (piece instanceof BinaryLayout binary) {
        bytes += binary.offsets.get(binary.length) - binary.offsets.get(0);
      }
    }
    builder.reserve((int) Math.min(Integer.MAX_VALUE, rows));
    if (builder instanceof BinaryLayout.Builder binary) {
      binary.data.reserve(bytes);
    } else if (builder instanceof StructLayout.Builder) {
      for (int i = 0; i < builder.field.type().children().size(); i++) {
        int child = i;
        reserve(builder.child(i), parts(pieces, piece -> ((StructLayout) piece).child(child)));
      }
    } else if (builder instanceof OffsetListLayout.Builder) {
      reserve(builder.child(0), parts(pieces, piece -> ((OffsetListLayout) piece).ownElements()));
    }
  }

  private static Layout[] parts(Layout[] pieces, UnaryOperator<Layout> part) {
    return Stream.of(pieces).map(part).toArray(Layout[]::new);
  }

  /** If so, the longest dictionary serves all, and is not copied. */
  private static boolean extendOneAnother(Layout[] pieces) {
    Dictionary longest = ((DictionaryLayout) pieces[0]).dictionary;
    for (Layout piece : pieces) {
      Dictionary next = ((DictionaryLayout) piece).dictionary;
      if (next.startsWith(longest)) {
        longest = next;
      } else if (!longest.startsWith(next)) {
        return false;
      }
    }
    return true;
  }

  /** Merging a whole dictionary for a few rows would make a stream's time quadratic. */
  private static Layout trimmed(DictionaryLayout piece) {
    return Trim.isUnordered(piece) && Trim.isWorthwhile(piece) ? Trim.dictionary(piece) : piece;
  }
}
