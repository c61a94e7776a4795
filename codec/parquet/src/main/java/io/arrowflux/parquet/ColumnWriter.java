package io.arrowflux.parquet;

import io.arrowflux.compute.Cast;
import io.arrowflux.compute.Group;
import io.arrowflux.compute.Groups;
import io.arrowflux.compute.PlainTypes;
import io.arrowflux.compute.Take;
import io.arrowflux.compute.Trim;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.Compression;
import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one column of a row group into pages: with a dictionary if its values repeat, and
 * otherwise plain.
 */
final class ColumnWriter {
  private static final int PAGE_BYTES = 512 << 10;
  private static final int MOST_PAGE_ENTRIES = 1 << 17;
  private static final int MOST_DICTIONARY_BYTES = 1 << 20;

  /**
   * The size of a sample spread over the chunk. If nearly all of its values differ, no dictionary
   * is tried.
   */
  private static final int VALUES_TO_JUDGE_BY = 8192;

  /** An encoded column chunk. The offsets in its metadata count from the chunk's own start. */
  record Chunk(ColumnMetaData metadata, List<Bytes> bytes) {}

  private final WrittenSchema.Leaf leaf;
  private final Entries entries;
  private final Compression compression;
  private final List<Bytes> out = new ArrayList<>();
  private long storedBytes;
  private long plainBytes;

  private ColumnWriter(WrittenSchema.Leaf leaf, Entries entries, Compression compression) {
    this.leaf = leaf;
    this.entries = entries;
    this.compression = compression;
  }

  static Chunk write(WrittenSchema.Leaf leaf, Entries entries, Compression compression) {
    try {
      return new ColumnWriter(leaf, entries, compression).write();
    } catch (ArrowException e) {
      throw e.inField(leaf.path().get(0));
    }
  }

  private Chunk write() {
    Layout values = entries.values();
    Layout dictionary = null;
    Layout used;
    int[] indices = null;
    if (values instanceof DictionaryLayout given) {
      // Readers take an Arrow dictionary's order, and the values that no row uses, from this page.
      DictionaryLayout encoded =
          Trim.isUnordered(given) && Trim.isWorthwhile(given) ? Trim.dictionary(given) : given;
      Layout all =
          Cast.to(PlainTypes.of(encoded.dictionary.values().type), encoded.dictionary.values());
      Groups distinct = Group.byBits(all);
      int[] own =
          LongStream.of(encoded.indices.allBits())
              .mapToInt(index -> distinct.ids()[(int) index])
              .toArray();
      dictionary = Take.rows(all, distinct.firstRows());
      var seen = new BitSet();
      IntStream.of(own).forEach(seen::set);
      used = Take.rows(dictionary, seen.stream().toArray());
      if (dictionary instanceof BoolLayout) { // Parquet has no dictionaries of booleans
        values = Take.rows(dictionary, own);
        dictionary = null;
      } else {
        indices = own;
      }
    } else {
      Groups distinct = repeats(values);
      dictionary = distinct == null ? null : Take.rows(values, distinct.firstRows());
      indices = distinct == null ? null : distinct.ids();
      used = dictionary == null ? values : dictionary;
    }
    Layout stored = StoredValues.write(dictionary == null ? values : dictionary, leaf.element());
    var metadata =
        new ColumnMetaData()
            .setType(leaf.element().getType())
            .setPath_in_schema(leaf.path())
            .setCodec(PageCodecs.codecOf(compression))
            .setNum_values(entries.count())
            .setEncodings(
                indices == null
                    ? List.of(Encoding.PLAIN, Encoding.RLE)
                    : List.of(Encoding.PLAIN, Encoding.RLE, Encoding.RLE_DICTIONARY))
            .setStatistics(
                Bounds.of(
                    used,
                    entries.values() instanceof DictionaryLayout
                        ? StoredValues.write(used, leaf.element())
                        : stored,
                    (long) entries.count() - values.length));
    if (indices != null) {
      var page = new BytesBuilder();
      writePlain(stored, page);
      addPage(
          new PageHeader()
              .setType(PageType.DICTIONARY_PAGE)
              .setDictionary_page_header(new DictionaryPageHeader(stored.length, Encoding.PLAIN)),
          page);
      metadata.setDictionary_page_offset(0);
    }
    metadata.setData_page_offset(storedBytes);
    writeDataPages(stored, indices);
    return new Chunk(
        metadata.setTotal_compressed_size(storedBytes).setTotal_uncompressed_size(plainBytes), out);
  }

  /** Groups equal values. Null unless they repeat enough for a dictionary to be worthwhile. */
  private static @Nullable Groups repeats(Layout values) {
    if (values.length == 0 || values instanceof BoolLayout) {
      return null;
    } else if (values.length > 2 * VALUES_TO_JUDGE_BY) {
      int[] sample =
          new SplittableRandom(0)
              .ints(VALUES_TO_JUDGE_BY, 0, values.length / VALUES_TO_JUDGE_BY)
              .toArray();
      Arrays.setAll(sample, i -> sample[i] + i * (values.length / VALUES_TO_JUDGE_BY));
      if (Group.byBits(Take.rows(values, sample)).count() > VALUES_TO_JUDGE_BY * 0.97) {
        return null;
      }
    }
    Groups distinct = Group.byBits(values);
    return distinct.count() <= values.length / 2 + 1
            && (double) values.ownBytes() / values.length * distinct.count()
                <= MOST_DICTIONARY_BYTES
        ? distinct
        : null;
  }

  /** A page ends only between rows. */
  private void writeDataPages(Layout stored, int @Nullable [] indices) {
    int[] definitions = entries.definitions();
    int[] repetitions = entries.repetitions();
    long bytesPerValue =
        1 + (indices != null ? Short.BYTES : stored.ownBytes() / Math.max(1, stored.length));
    int step = (int) Math.max(1, Math.min(MOST_PAGE_ENTRIES, PAGE_BYTES / bytesPerValue));
    for (int from = 0, value = 0; from < entries.count(); ) {
      int to = from + Math.min(step, entries.count() - from);
      while (repetitions != null && to < entries.count() && repetitions[to] != 0) {
        to++;
      }
      int count = to - from;
      for (int entry = from; definitions != null && entry < to; entry++) {
        count -= (definitions[entry] - leaf.defined()) >>> (Integer.SIZE - 1);
      }
      var page = new BytesBuilder();
      page.reserve(count * bytesPerValue + (to - from) / 2);
      writeLevels(repetitions, from, to, leaf.lists(), page);
      writeLevels(definitions, from, to, leaf.defined(), page);
      if (indices == null) {
        writePlain(stored.slice(value, count), page);
      } else {
        int bitWidth = Math.max(1, HybridReader.bitsFor(Math.max(0, stored.length - 1)));
        page.appendByte(bitWidth);
        HybridWriter.write(indices, value, value + count, bitWidth, page);
      }
      addPage(
          new PageHeader()
              .setType(PageType.DATA_PAGE)
              .setData_page_header(
                  new DataPageHeader(
                      to - from,
                      indices == null ? Encoding.PLAIN : Encoding.RLE_DICTIONARY,
                      Encoding.RLE,
                      Encoding.RLE)),
          page);
      value += count;
      from = to;
    }
  }

  /** If {@code levels} is null, every entry has the greatest level. */
  private static void writeLevels(
      int @Nullable [] levels, int from, int to, int greatest, BytesBuilder page) {
    if (greatest == 0) {
      return;
    }
    int start = page.length();
    page.appendInt(0);
    if (levels == null) {
      HybridWriter.run(greatest, to - from, HybridReader.bitsFor(greatest), page);
    } else {
      HybridWriter.write(levels, from, to, HybridReader.bitsFor(greatest), page);
    }
    page.setNumber(start, page.length() - start - Integer.BYTES, Integer.BYTES);
  }

  private static void writePlain(Layout stored, BytesBuilder page) {
    if (stored instanceof BinaryLayout arrays) {
      for (int row = 0; row < arrays.length; row++) {
        int start = arrays.offsets.get(row);
        int size = arrays.offsets.get(row + 1) - start;
        page.appendInt(size);
        page.append(arrays.data, start, size);
      }
    } else if (stored.length > 0) {
      page.append(stored.valuesOnly());
    }
  }

  private void addPage(PageHeader header, BytesBuilder page) {
    Bytes compressed = PageCodecs.compress(compression, page.snapshot());
    Bytes head =
        Thrift.write(
            header
                .setUncompressed_page_size(page.length())
                .setCompressed_page_size(compressed.length())
                .setCrc(Pages.checksum(compressed)));
    Collections.addAll(out, head, compressed);
    storedBytes += (long) head.length() + compressed.length();
    plainBytes += (long) head.length() + page.length();
  }
}
