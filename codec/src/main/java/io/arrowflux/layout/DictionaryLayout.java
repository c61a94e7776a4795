package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Indices into a dictionary. It keeps the one that it arrived with, whatever is sent later. */
public final class DictionaryLayout extends IndirectLayout {
  public final FixedLayout indices;
  public final Dictionary dictionary;

  public DictionaryLayout(DataType type, Layout indices, Dictionary dictionary) {
    super(type, indices.length, indices.validity);
    this.indices = (FixedLayout) indices;
    this.dictionary = dictionary;
  }

  /** Checks the types, and that each index is within the dictionary. */
  public static DictionaryLayout of(
      DataType.Dictionary type, Layout indices, Dictionary dictionary) {
    DataType values = dictionary.values().type;
    if (!indices.type.equals(type.indices()) || !values.equals(type.values())) {
      throw ArrowException.Kind.MISMATCH.because(
          "%s cannot have indices of %s and values of %s", type, indices.type, values);
    }
    return new DictionaryLayout(type, indices, dictionary).withIndicesChecked();
  }

  static Layout read(DataType type, int length, BufferSource source) {
    var encoding = (DataType.Dictionary) type;
    Layout indices = FixedLayout.read(encoding.indices(), length, source);
    Dictionary dictionary = source.dictionary(encoding.id());
    if (dictionary == null) {
      if (indices.invalidCount() < length) {
        throw ArrowException.Kind.MALFORMED.because(
            "dictionary %d is used before it was sent", encoding.id());
      }
      dictionary = new Dictionary(Layout.empty(encoding.values()));
    }
    return new DictionaryLayout(type, indices, dictionary).withIndicesChecked();
  }

  private DictionaryLayout withIndicesChecked() {
    int size = dictionary.length();
    for (int row = 0; row < length; row++) {
      long index = indices.bits(row);
      if ((index < 0 || index >= size) && isValid(row)) {
        throw ArrowException.Kind.MALFORMED.because(
            "row %d has the index %s, but the dictionary has %d values",
            row, indices.integerText(row), size);
      }
    }
    return this;
  }

  @Override
  public void write(BufferSink sink) {
    sink.dictionary(this).write(sink);
  }

  @Override
  public boolean hasOwnNulls() {
    return dictionary.values().hasOwnNulls() && dictionary.values().validity == null;
  }

  @Override
  public int nullCount() {
    return hasOwnNulls() ? invalidCount() : super.nullCount();
  }

  @Override
  public Layout target(int row) {
    return dictionary.values();
  }

  @Override
  public int targetRow(int row) {
    return (int) indices.bits(row);
  }

  @Override
  public Layout slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new DictionaryLayout(type, indices.slice(from, count, slicedValidity), dictionary);
  }

  @Override
  boolean hasLeasedBuffer() {
    return indices.isLeased() || dictionary.values().isLeased();
  }

  @Override
  long valueBytes() {
    return indices.valueBytes();
  }

  public static final class Builder extends LayoutBuilder {
    private final DataType.Dictionary type;
    private final MergedDictionary dictionary;
    private final FixedLayout.Builder indices;
    private Map<Object, Integer> indexOfScalar = new HashMap<>();

    /** The appends that grew the dictionary, the latest first. */
    private final Deque<Growth> growths = new ArrayDeque<>();

    private record Growth(int row, int lengthBefore) {}

    Builder(Field field) {
      super(field);
      type = (DataType.Dictionary) field.type();
      dictionary = new MergedDictionary(type);
      indices = new FixedLayout.Builder(Field.nullable("", type.indices()));
    }

    /** Adds a value that equal objects stand for. It is laid out only the first time. */
    public <T> void addScalar(T value, Function<T, Layout> layOut) {
      Integer index = indexOfScalar.get(value);
      if (index == null) {
        Layout single = layOut.apply(value);
        index = indexOf(() -> dictionary.indexOf(single, 0));
        indexOfScalar.put(value, index);
      }
      indices.appendBits(index);
      countValue();
    }

    @Override
    public void addEncoded(Layout values, int row) {
      indices.appendBits(indexOf(() -> dictionary.indexOf(values, row)));
      countValue();
    }

    private int indexOf(IntSupplier lookup) {
      int before = dictionary.length();
      try {
        return lookup.getAsInt();
      } catch (ArrowException e) {
        throw named(e);
      } finally {
        noteGrowth(before);
      }
    }

    private void noteGrowth(int lengthBefore) {
      if (dictionary.length() > lengthBefore) {
        growths.push(new Growth(length(), lengthBefore));
      }
    }

    /**
     * An empty dictionary has no valid index, so the filler is a null even in a non-nullable field.
     */
    @Override
    void addEmptySlot() {
      indices.addNull();
    }

    @Override
    void copySlots(Layout source, int from, int to) {
      int before = dictionary.length();
      try {
        indices.copy(
            dictionary.add((DictionaryLayout) source.slice(from, to - from)), 0, to - from);
      } catch (ArrowException e) {
        throw named(e);
      } finally {
        noteGrowth(before);
      }
    }

    @Override
    void reserveSlots(int rows) {
      indices.reserve(rows);
    }

    @Override
    void truncateSlots(int rows) {
      indices.truncate(rows);
      while (!growths.isEmpty() && growths.element().row >= rows) {
        dictionary.truncate(growths.pop().lengthBefore);
        indexOfScalar = new HashMap<>();
      }
    }

    @Override
    public Layout build(Finish finish) {
      return new DictionaryLayout(type, indices.build(finish), dictionary.build(finish));
    }
  }
}
