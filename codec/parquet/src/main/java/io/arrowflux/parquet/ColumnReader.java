package io.arrowflux.parquet;

import io.arrowflux.compute.Cast;
import io.arrowflux.compute.Concat;
import io.arrowflux.compute.Take;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one column chunk, a batch of rows at a time. It does no I/O, and stops when it needs
 * bytes.
 */
final class ColumnReader {
  /** How many levels are read ahead, since only the next entry shows that a row has ended. */
  private static final int ENTRIES_AHEAD = 4096;

  final Pages pages;
  private final Node node;
  private final Node.Leaf leaf;
  private final DataType valueType;
  private final CompressionCodec codec;
  private final Allowance allowance;
  private long entriesLeft;
  private @Nullable Layout dictionary;
  private @Nullable Dictionary shared;
  private long longestValue;
  private long pageBytes;
  private long batchBytes;

  // The current page.
  private int leftInPage;
  private @Nullable HybridReader definitionReader;
  private @Nullable HybridReader repetitionReader;
  private IntFunction<Layout> values = count -> Layout.empty(DataType.NULL);

  /** Repetition levels of the page that were read, and are in no batch yet. */
  private int[] ahead = {};

  private int aheadStart;
  private int aheadEnd;

  // The batch so far.
  private final List<Layout> pieces = new ArrayList<>();
  private int[] definitions = {};
  private int[] repetitions = {};
  private int count;
  private int present;
  private int rows;

  ColumnReader(
      Node node, ColumnMetaData chunk, FileFooter footer, int readBytes, Allowance allowance) {
    this.node = node;
    this.allowance = allowance;
    leaf = Objects.requireNonNull(node.leaf());
    valueType = LayoutKind.fullyDecoded(node.field().type());
    codec = chunk.getCodec();
    entriesLeft = chunk.getNum_values();
    if (chunk.getType() != leaf.element().getType()) {
      throw ArrowException.Kind.MALFORMED.because(
          "a row group has %s for a column of %s", chunk.getType(), leaf.element().getType());
    }
    pages =
        new Pages(
            chunk,
            footer,
            readBytes,
            size -> {
              allowance.change(size - pageBytes);
              pageBytes = size;
            });
  }

  /**
   * An estimate of the most bytes that one entry takes in a batch. It is known after the first
   * {@link #fill}, even a fill of no rows.
   */
  long bytesPerEntry() {
    return Long.BYTES + Math.max(longestValue, LayoutKind.plainBitWidth(valueType) / Byte.SIZE);
  }

  /** Decodes until the batch has so many rows. Returns false if the pages need bytes first. */
  boolean fill(int wanted) {
    while (true) {
      if (leftInPage > 0) {
        int step = node.lists() == 0 ? Math.min(leftInPage, wanted - rows) : entriesOfRows(wanted);
        if (step == 0) {
          return true;
        }
        decode(step);
      } else if (entriesLeft <= 0 || (node.lists() == 0 && rows == wanted && rows > 0)) {
        if (rows < wanted) {
          throw ArrowException.Kind.MALFORMED.because("a column has fewer rows than its row group");
        }
        return true;
      } else {
        Pages.Page page = pages.next();
        if (page == null) {
          return false;
        }
        start(page);
      }
    }
  }

  /** The batch. Its arrays are used again for the next. */
  Entries take() {
    DataType type =
        node.field().type() instanceof DataType.Dictionary encoded ? encoded : valueType;
    Layout all =
        pieces.isEmpty()
            ? Layout.empty(type)
            : pieces.size() == 1
                ? pieces.get(0)
                : Concat.columns(
                        List.of(Field.nullable("", type)),
                        new Layout[][] {pieces.toArray(Layout[]::new)})
                    .get(0);
    var entries =
        new Entries(
            count,
            present == count ? null : definitions,
            node.lists() == 0 ? null : repetitions,
            all);
    allowance.change(-batchBytes);
    pieces.clear();
    batchBytes = 0;
    count = 0;
    present = 0;
    rows = 0;
    return entries;
  }

  /** Whether all entries were taken. */
  boolean isAtEnd() {
    return entriesLeft <= 0 && leftInPage == 0;
  }

  /** How many of the next entries belong to the wanted rows. It counts those rows. */
  private int entriesOfRows(int wanted) {
    if (aheadStart == aheadEnd) {
      aheadStart = 0;
      aheadEnd = Math.min(leftInPage, ENTRIES_AHEAD);
      ahead = ahead.length < aheadEnd ? new int[aheadEnd] : ahead;
      Objects.requireNonNull(repetitionReader).read(ahead, 0, aheadEnd);
    }
    if (count == 0 && ahead[aheadStart] != 0) {
      throw ArrowException.Kind.MALFORMED.because("a column starts in the middle of a list");
    }
    int end = aheadStart;
    for (; end < aheadEnd && (ahead[end] != 0 || rows < wanted); end++) {
      rows += ahead[end] == 0 ? 1 : 0;
    }
    return end - aheadStart;
  }

  private void decode(int step) {
    hold(
        step * (2L * Integer.BYTES + Math.max(0, LayoutKind.plainBitWidth(valueType) / Byte.SIZE)));
    int found = step;
    if (definitionReader != null) {
      definitions = grown(definitions, step);
      definitionReader.read(definitions, count, step);
      found = countPresent(definitions, count, count + step);
    }
    if (node.lists() == 0) {
      rows += step;
    } else {
      repetitions = grown(repetitions, step);
      System.arraycopy(ahead, aheadStart, repetitions, count, step);
      aheadStart += step;
    }
    if (found > 0) {
      Layout piece = values.apply(found);
      pieces.add(
          node.field().type() instanceof DataType.Dictionary encoded
              ? Cast.to(encoded, piece)
              : piece);
    }
    count += step;
    present += found;
    leftInPage -= step;
  }

  private int countPresent(int[] levels, int from, int to) {
    int greatest = node.defined();
    int missing = 0;
    int signs = 0;
    for (int at = from; at < to; at++) {
      missing += (levels[at] - greatest) >>> (Integer.SIZE - 1);
      signs |= greatest - levels[at];
    }
    if (signs < 0) {
      throw ArrowException.Kind.MALFORMED.because(
          "a definition level is above its column's %d", greatest);
    }
    return to - from - missing;
  }

  private void start(Pages.Page page) {
    PageHeader header = page.header();
    int size = header.getUncompressed_page_size();
    if (header.getType() == PageType.DICTIONARY_PAGE
        && header.isSetDictionary_page_header()
        && dictionary == null) {
      readDictionary(
          header.getDictionary_page_header().getNum_values(),
          PageCodecs.decompress(codec, page.stored(), size));
    } else if (header.getType() == PageType.DATA_PAGE && header.isSetData_page_header()) {
      DataPageHeader data = header.getData_page_header();
      var input = new PageInput(PageCodecs.decompress(codec, page.stored(), size));
      repetitionReader =
          levels(node.lists(), data.getRepetition_level_encoding(), data.getNum_values(), input);
      definitionReader =
          levels(node.defined(), data.getDefinition_level_encoding(), data.getNum_values(), input);
      startValues(data.getEncoding(), data.getNum_values(), input.rest());
    } else if (header.getType() == PageType.DATA_PAGE_V2 && header.isSetData_page_header_v2()) {
      DataPageHeaderV2 data = header.getData_page_header_v2();
      var input = new PageInput(page.stored());
      repetitionReader = levels(node.lists(), input.take(data.getRepetition_levels_byte_length()));
      definitionReader =
          levels(node.defined(), input.take(data.getDefinition_levels_byte_length()));
      int valueBytes = Math.max(0, size - (page.stored().length() - input.remaining()));
      startValues(
          data.getEncoding(),
          data.getNum_values(),
          data.isIs_compressed()
              ? PageCodecs.decompress(codec, input.rest(), valueBytes)
              : input.rest());
    } else if (header.getType() != PageType.INDEX_PAGE) {
      throw ArrowException.Kind.MALFORMED.because(
          "a column has a %s that is out of place", header.getType());
    }
  }

  private static @Nullable HybridReader levels(int greatest, Bytes bytes) {
    return greatest == 0 ? null : new HybridReader(bytes, HybridReader.bitsFor(greatest));
  }

  /** The oldest files pack their levels from each byte's highest bit, with no runs. */
  private @Nullable HybridReader levels(
      int greatest, Encoding encoding, int entries, PageInput input) {
    if (greatest == 0 || encoding != Encoding.BIT_PACKED) {
      return greatest == 0 ? null : levels(greatest, input.sized());
    }
    int width = HybridReader.bitsFor(greatest);
    Bytes packed = input.take(((long) Math.max(0, entries) * width + 7) / Byte.SIZE);
    hold((long) Math.max(0, entries) * Integer.BYTES);
    int[] all = new int[Math.max(0, entries)];
    for (long bit = 0; bit < (long) all.length * width; bit++) {
      all[(int) (bit / width)] =
          all[(int) (bit / width)] << 1
              | (packed.getByte((int) (bit >>> 3)) >> (7 - (bit & 7)) & 1);
    }
    var hybrid = new BytesBuilder();
    HybridWriter.write(all, 0, all.length, width, hybrid);
    return levels(greatest, hybrid.snapshot());
  }

  /**
   * A page with nothing but nulls may have no bytes for values, so they are opened on first use.
   */
  private void startValues(Encoding encoding, int entries, Bytes bytes) {
    if (entries < 0 || entries > entriesLeft) {
      throw ArrowException.Kind.MALFORMED.because(
          "a page has %d values, where its column has %d left", entries, entriesLeft);
    }
    if (encoding == Encoding.DELTA_BYTE_ARRAY && bytes.length() > 0) {
      longestValue = Math.max(longestValue, PageValues.longestOfFirstPrefixed(bytes));
    }
    leftInPage = entries;
    entriesLeft -= entries;
    values =
        first -> {
          values =
              encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY
                  ? indexed(new PageInput(bytes))
                  : converted(PageValues.of(encoding, leaf.element(), bytes, this::hold));
          return values.apply(first);
        };
  }

  private IntFunction<Layout> converted(PageValues stored) {
    return wanted -> {
      Layout next = stored.next(wanted);
      hold(next instanceof BinaryLayout ? next.ownBytes() : 0);
      return StoredValues.read(next, leaf, valueType);
    };
  }

  private IntFunction<Layout> indexed(PageInput input) {
    Layout all = dictionary;
    if (all == null) {
      throw ArrowException.Kind.MALFORMED.because(
          "a page refers to a dictionary that its column lacks");
    }
    int width = input.unsignedByte();
    var reader = new HybridReader(input.rest(), width);
    return wanted -> {
      int[] indices = new int[wanted];
      reader.read(indices, 0, wanted);
      int signs = 0;
      for (int index : indices) {
        signs |= index | (all.length - 1 - index);
      }
      if (signs < 0) {
        throw ArrowException.Kind.MALFORMED.because(
            "an index lies outside a dictionary of %d values", all.length);
      }
      return lookedUp(all, indices);
    };
  }

  private Layout lookedUp(Layout all, int[] indices) {
    if (shared != null && node.field().type() instanceof DataType.Dictionary encoded) {
      return new DictionaryLayout(
          encoded,
          FixedLayout.of(encoded.indices(), null, IntStream.of(indices).asLongStream().toArray()),
          shared);
    } else if (!(all instanceof FixedLayout) && longestValue > 0) {
      hold(
          longestValue <= Long.SIZE
              ? longestValue * indices.length
              : IntStream.of(indices).mapToLong(index -> all.bytesOf(index).length()).sum());
    }
    return Take.rows(all, indices);
  }

  /**
   * Reads the dictionary page. Where possible it also becomes the Arrow dictionary, which keeps its
   * order and its unused values.
   */
  private void readDictionary(int size, Bytes page) {
    if (size < 0) {
      throw ArrowException.Kind.MALFORMED.because("a dictionary has %d values", size);
    }
    allowance.change(
        page.length()
            + size * Math.max(Long.BYTES * 2L, LayoutKind.plainBitWidth(valueType) / Byte.SIZE));
    Layout stored = PageValues.of(Encoding.PLAIN, leaf.element(), page, this::hold).next(size);
    Layout all = StoredValues.read(stored, leaf, valueType);
    dictionary = all;
    if (stored instanceof BinaryLayout arrays
        && (valueType instanceof DataType.Utf8 || valueType instanceof DataType.Binary)) {
      longestValue =
          IntStream.range(0, size)
              .map(row -> arrays.offsets.get(row + 1) - arrays.offsets.get(row))
              .max()
              .orElse(0);
    }
    if (node.field().type() instanceof DataType.Dictionary encoded
        && encoded.values().equals(valueType)
        && size - 1L <= Numbers.greatest(encoded.indices())) {
      shared = new Dictionary(all);
    }
  }

  private void hold(long bytes) {
    batchBytes += bytes;
    allowance.change(bytes);
  }

  private int[] grown(int[] levels, int step) {
    return levels.length - count >= step
        ? levels
        : Arrays.copyOf(levels, Math.max(count + step, count + count / 2));
  }
}
