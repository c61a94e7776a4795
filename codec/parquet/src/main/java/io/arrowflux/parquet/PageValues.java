package io.arrowflux.parquet;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BitmapBuilder;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.memory.Gather;
import io.arrowflux.memory.Offsets;
import io.arrowflux.schema.DataType;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * The values of one page, with no nulls, as they are stored: booleans, bytes of one width, or byte
 * arrays.
 */
interface PageValues {
  Layout next(int count);

  /** {@code room} is told of memory before it is allocated, and may refuse. */
  static PageValues of(Encoding encoding, SchemaElement column, Bytes page, LongConsumer room) {
    var input = new PageInput(page);
    Type type = column.getType();
    int width = ParquetTypes.widthOf(column);
    if (encoding == Encoding.PLAIN) {
      return type == Type.BOOLEAN
          ? bits(page)
          : width == 0
              ? count -> plainArrays(input, count)
              : count -> fixed(input.take((long) count * width), count, width);
    } else if (encoding == Encoding.RLE && type == Type.BOOLEAN) {
      return runsOfBits(new HybridReader(input.sized(), 1));
    } else if (encoding == Encoding.DELTA_BINARY_PACKED
        && (type == Type.INT32 || type == Type.INT64)) {
      return deltas(new DeltaReader(input), width);
    } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && type == Type.BYTE_ARRAY) {
      DeltaReader lengths = DeltaReader.taken(input);
      return count -> collected(DataType.BINARY, count, () -> input.take(lengths.nextInt()));
    } else if (encoding == Encoding.DELTA_BYTE_ARRAY
        && (type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY)) {
      return prefixed(input, width, room);
    } else if (encoding == Encoding.BYTE_STREAM_SPLIT && width > 0) {
      return split(page, width);
    }
    throw ArrowException.Kind.UNSUPPORTED.because(
        "a page of %s has the encoding %s", type, encoding);
  }

  /**
   * The length of the longest of a prefix-encoded page's first values. Values that share prefixes
   * can decode to far more bytes than their page has.
   */
  static long longestOfFirstPrefixed(Bytes page) {
    var input = new PageInput(page);
    DeltaReader shared = DeltaReader.taken(input);
    DeltaReader lengths = DeltaReader.taken(input);
    long longest = 0;
    for (int i = 0; i < 4096 && shared.hasNext(); i++) {
      longest = Math.max(longest, (long) shared.nextInt() + lengths.nextInt());
    }
    return longest;
  }

  private static Layout fixed(Bytes values, int count, int width) {
    return new FixedLayout(new DataType.FixedSizeBinary(width), count, null, values, width);
  }

  private static PageValues bits(Bytes page) {
    var read = new AtomicInteger();
    return count -> {
      if ((long) read.get() + count > (long) page.length() * Byte.SIZE) {
        throw PageInput.tooShort();
      }
      return new BoolLayout(
          DataType.BOOL, count, null, new Bitmap(page).from(read.getAndAdd(count)));
    };
  }

  private static PageValues runsOfBits(HybridReader reader) {
    return count -> {
      int[] values = new int[count];
      reader.read(values, 0, count);
      var bits = new BitmapBuilder();
      IntStream.of(values).forEach(value -> bits.append(value != 0));
      return new BoolLayout(DataType.BOOL, count, null, bits.build(Finish.SNAPSHOT));
    };
  }

  /**
   * The first pass finds the values' sizes, so that the second can copy into a buffer of the exact
   * size.
   */
  private static Layout plainArrays(PageInput input, int count) {
    Bytes page = input.peekRest();
    if (count > page.length() / Integer.BYTES) {
      throw PageInput.tooShort();
    }
    int[] starts = new int[count];
    byte[] ends = new byte[(count + 1) * Integer.BYTES];
    int at = 0;
    for (int i = 0, total = 0; i < count; i++) {
      int size = at <= page.length() - Integer.BYTES ? page.getInt(at) : -1;
      at += Integer.BYTES;
      if (size < 0 || size > page.length() - at) {
        throw PageInput.tooShort();
      }
      starts[i] = at;
      at += size;
      total += size;
      Bytes.putInt(ends, (i + 1) * Integer.BYTES, total);
    }
    var offsets = new Offsets(Bytes.of(ends), Integer.BYTES);
    return new BinaryLayout(
        DataType.BINARY, count, null, offsets, Gather.values(input.take(at), starts, offsets));
  }

  private static PageValues deltas(DeltaReader reader, int width) {
    return count -> {
      var values = new BytesBuilder();
      values.reserve((long) count * width);
      for (int i = 0; i < count; i++) {
        values.appendNumber(reader.next(), width);
      }
      return fixed(values.snapshot(), count, width);
    };
  }

  /** Each value is stored as a prefix of the previous value, followed by bytes of its own. */
  private static PageValues prefixed(PageInput input, int width, LongConsumer room) {
    DeltaReader shared = DeltaReader.taken(input);
    DeltaReader lengths = DeltaReader.taken(input);
    var last = new AtomicReference<>(Bytes.EMPTY);
    return count ->
        collected(
            width == 0 ? DataType.BINARY : new DataType.FixedSizeBinary(width),
            count,
            () -> {
              Bytes start =
                  new PageInput(Objects.requireNonNull(last.get())).take(shared.nextInt());
              Bytes own = input.take(lengths.nextInt());
              room.accept(start.length());
              if (width > 0 && start.length() + own.length() != width) {
                throw ArrowException.Kind.MALFORMED.because(
                    "a value has not the %d bytes of its column", width);
              }
              byte[] value = Arrays.copyOf(start.toArray(), start.length() + own.length());
              own.copyTo(0, value, start.length(), own.length());
              Bytes whole = Bytes.of(value);
              last.set(whole);
              return whole;
            });
  }

  /** The page has all first bytes, then all second ones, and so on. */
  private static PageValues split(Bytes page, int width) {
    int total = page.length() / width;
    var read = new AtomicInteger();
    return count -> {
      int first = read.getAndAdd(count);
      if (count > total - first) {
        throw PageInput.tooShort();
      }
      byte[] values = new byte[count * width];
      for (int part = 0; part < width; part++) {
        for (int i = 0; i < count; i++) {
          values[i * width + part] = page.getByte(part * total + first + i);
        }
      }
      return fixed(Bytes.of(values), count, width);
    };
  }

  private static Layout collected(DataType type, int count, Supplier<Bytes> next) {
    LayoutBuilder values = LayoutBuilder.of(type);
    for (int i = 0; i < count; i++) {
      values.addBytes(next.get());
    }
    return values.build(Finish.SNAPSHOT);
  }
}
