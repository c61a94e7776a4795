package io.arrowflux.parquet;

import io.arrowflux.compute.Cast;
import io.arrowflux.compute.Take;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.FixedListLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.layout.ListLayout;
import io.arrowflux.layout.NullLayout;
import io.arrowflux.layout.OffsetListLayout;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Gather;
import io.arrowflux.memory.Offsets;
import io.arrowflux.schema.DataType;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a field's column from the entries of its leaves. Any one leaf shows where a nested field's
 * values start.
 */
record Assembly(Function<Node, Entries> entriesOf) {
  /** For each slot of a field, whether it has a value. */
  private record Slots(int count, @Nullable Bitmap validity) {}

  Layout columnOf(Node node) {
    try {
      Entries entries = entriesOf.apply(node.firstLeaf());
      Slots slots = slotsOf(node, entries);
      Layout column =
          node.leaf() != null ? spread(entries.values(), slots) : nested(node, entries, slots);
      // A required field has a slot under a null struct too, and that slot is marked valid.
      // Dictionary columns are exempt, because an empty dictionary has no valid index.
      if (!node.field().nullable()
          && column.validity != null
          && !(column instanceof DictionaryLayout)
          && !(column instanceof ListLayout
              && LayoutKind.fullyDecoded(node.field().type()) instanceof DataType.FixedSizeList)) {
        column = column.slice(0, column.length, null);
      }
      return Cast.to(node.field().type(), column);
    } catch (ArrowException e) {
      throw e.inField(node.field().name());
    }
  }

  private Layout nested(Node node, Entries entries, Slots slots) {
    DataType type = LayoutKind.fullyDecoded(node.field().type());
    List<Layout> children = node.children().stream().map(this::columnOf).toList();
    if (type instanceof DataType.Struct) {
      children.forEach(child -> requireLength(child, slots.count));
      return new StructLayout(type, slots.count, slots.validity, children);
    }
    Layout elements = children.get(0);
    Offsets offsets =
        offsetsOf(
            node,
            entries,
            slots.count,
            type instanceof DataType.ListOf list && list.large() ? Long.BYTES : Integer.BYTES);
    requireLength(elements, offsets.get(slots.count));
    if (type instanceof DataType.MapOf) {
      Node key = node.children().get(0).children().get(0);
      if (slotsOf(key, entriesOf.apply(key.firstLeaf())).validity != null) {
        throw ArrowException.Kind.MALFORMED.because("a map has a null key");
      }
    } else if (type instanceof DataType.FixedSizeList fixed
        && IntStream.rangeClosed(0, slots.count)
            .allMatch(row -> offsets.get(row) == (long) row * fixed.size())) {
      return new FixedListLayout(type, slots.count, slots.validity, elements);
    }
    DataType lists =
        type instanceof DataType.ListOf || type instanceof DataType.MapOf
            ? type
            : new DataType.ListOf(type.children().get(0), false);
    return new OffsetListLayout(lists, slots.count, slots.validity, offsets, elements);
  }

  private static Slots slotsOf(Node node, Entries entries) {
    int[] definitions = entries.definitions();
    int[] repetitions = entries.repetitions();
    if (definitions == null && repetitions == null) {
      return new Slots(entries.count(), null);
    }
    long[] words = new long[Bitmap.wordCount(entries.count())];
    int count = 0;
    int valid = 0;
    for (int entry = 0; entry < entries.count(); entry++) {
      int level = definitions == null ? Integer.MAX_VALUE : definitions[entry];
      if (repetitions == null || (repetitions[entry] <= node.lists() && level >= node.slot())) {
        int bit = (node.defined() - 1 - level) >>> (Integer.SIZE - 1);
        words[count / Long.SIZE] |= (long) bit << count;
        valid += bit;
        count++;
      }
    }
    return new Slots(count, valid == count ? null : Bitmap.of(words));
  }

  private static Offsets offsetsOf(Node list, Entries entries, int slots, int width) {
    int[] definitions = entries.definitions();
    int[] repetitions = Objects.requireNonNull(entries.repetitions());
    byte[] offsets = Gather.allocate((slots + 1L) * width);
    int slot = 0;
    int elements = 0;
    for (int entry = 0; entry < entries.count(); entry++) {
      int level = definitions == null ? Integer.MAX_VALUE : definitions[entry];
      if (repetitions[entry] <= list.lists() && level >= list.slot()) {
        Bytes.putInt(offsets, slot++ * width, elements);
      }
      elements += repetitions[entry] <= list.lists() + 1 && level > list.defined() ? 1 : 0;
    }
    Bytes.putInt(offsets, slots * width, elements);
    return new Offsets(Bytes.of(offsets), width);
  }

  /** Spreads the values over the slots that are not null. */
  private static Layout spread(Layout values, Slots slots) {
    Bitmap validity = slots.validity;
    requireLength(values, validity == null ? slots.count : validity.countSet(slots.count));
    if (values instanceof NullLayout) {
      return new NullLayout(values.type, slots.count);
    } else if (validity == null) {
      return values;
    } else if (values instanceof DictionaryLayout encoded) {
      return new DictionaryLayout(values.type, spread(encoded.indices, slots), encoded.dictionary);
    } else if (values instanceof FixedLayout fixed) {
      return new FixedLayout(
          values.type,
          slots.count,
          validity,
          spreadRuns(fixed, validity, slots.count),
          fixed.width);
    }
    int[] before = new int[slots.count + 1];
    for (int slot = 0; slot < slots.count; slot++) {
      before[slot + 1] = before[slot] + (validity.get(slot) ? 1 : 0);
    }
    if (values instanceof BinaryLayout arrays) {
      int width = arrays.offsets.width();
      return new BinaryLayout(
          values.type,
          slots.count,
          validity,
          new Offsets(Gather.slots(arrays.offsets.bytes(), width, before), width),
          arrays.data);
    }
    return Take.lookedUp(
        values,
        FixedLayout.of(
            DataType.INT32,
            validity,
            IntStream.of(before).limit(slots.count).asLongStream().toArray()));
  }

  /** Copies each run of values between two nulls in one step. */
  private static Bytes spreadRuns(FixedLayout values, Bitmap validity, int slots) {
    var spread = new BytesBuilder();
    spread.reserve((long) slots * values.width);
    int[] taken = {0};
    validity.forEachClear(
        0,
        slots,
        slot -> {
          int bytes = slot * values.width - spread.length();
          spread.append(values.values, taken[0], bytes);
          spread.appendZeros(values.width);
          taken[0] += bytes;
        });
    spread.append(values.values, taken[0], values.length * values.width - taken[0]);
    return spread.snapshot();
  }

  private static void requireLength(Layout part, int expected) {
    if (part.length != expected) {
      throw ArrowException.Kind.MALFORMED.because(
          "the levels call for %d values, and there are %d", expected, part.length);
    }
  }
}
