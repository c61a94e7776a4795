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
import java.util.Arrays;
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
    LayoutBuilder[] builders =
        fields.stream().map(LayoutKind::builder).toArray(LayoutBuilder[]::new);
    for (int i = 0; i < pieces.length; i++) {
      if (fields.get(i).type() instanceof DataType.Dictionary && !extendOneAnother(pieces[i])) {
        pieces[i] = parts(pieces[i], piece -> trimmed((DictionaryLayout) piece));
      }
    }
    int count = pieces.length == 0 ? 0 : pieces[0].length;
    Size[] sizes = Stream.of(builders).map(Size::new).toArray(Size[]::new);
    for (int piece = 0; piece < count; piece++) {
      for (int i = 0; i < pieces.length; i++) {
        sizes[i].add(pieces[i][piece]);
      }
    }
    Stream.of(sizes).forEach(Size::reserve);
    for (int piece = 0; piece < count; piece++) {
      for (int i = 0; i < pieces.length; i++) {
        builders[i].copy(pieces[i][piece], 0, pieces[i][piece].length);
      }
    }
    return Packing.pack(finish -> Stream.of(builders).map(each -> each.build(finish)).toList());
  }

  private static Layout[] parts(Layout[] pieces, UnaryOperator<Layout> part) {
    return Stream.of(pieces).map(part).toArray(Layout[]::new);
  }

  /**
   * Whether each dictionary is a prefix of the longest. If so, the longest serves all pieces, and
   * is not copied.
   */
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

  /** Adds up the room that one builder needs. */
  private static final class Size {
    private final LayoutBuilder builder;
    private final Size[] children;
    private long rows;
    private long bytes;

    Size(LayoutBuilder builder) {
      this.builder = builder;
      boolean nested =
          builder instanceof StructLayout.Builder || builder instanceof OffsetListLayout.Builder;
      children = new Size[nested ? builder.field.type().children().size() : 0];
      Arrays.setAll(children, i -> new Size(builder.child(i)));
    }

    void add(Layout piece) {
      rows += piece.length;
      if (piece instanceof BinaryLayout binary) {
        bytes += binary.usedBytes;
      }
      for (int i = 0; i < children.length; i++) {
        children[i].add(
            piece instanceof StructLayout struct
                ? struct.child(i)
                : ((OffsetListLayout) piece).ownElements());
      }
    }

    void reserve() {
      builder.reserve((int) Math.min(Integer.MAX_VALUE, rows));
      if (builder instanceof BinaryLayout.Builder binary) {
        binary.data.reserve(bytes);
      }
      Stream.of(children).forEach(Size::reserve);
    }
  }
}
