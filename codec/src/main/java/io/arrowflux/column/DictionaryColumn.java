package io.arrowflux.column;

import io.arrowflux.column.internal.BufferSink;
import io.arrowflux.column.internal.BufferSource;
import io.arrowflux.column.internal.Dictionary;
import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A column of indices into a dictionary. It keeps the dictionary that it arrived with, whatever the
 * stream sends later. The getters give the values that the indices stand for.
 */
public final class DictionaryColumn extends IndirectColumn {
  final IntegerColumn indices;
  final Dictionary dictionary;

  DictionaryColumn(DataType type, Column indices, Dictionary dictionary) {
    super(type, indices.length, indices.validity);
    this.indices = (IntegerColumn) indices;
    this.dictionary = dictionary;
  }

  /**
   * A column from its two parts. Give many batches the same {@code dictionary}, and the encoder
   * sends it once.
   *
   * @throws ArrowException if a part has another type, or an index is outside the dictionary
   */
  public static DictionaryColumn of(DataType.Dictionary type, Column indices, Column dictionary) {
    if (!indices.type.equals(type.indices()) || !dictionary.type.equals(type.values())) {
      throw ArrowException.Kind.MISMATCH.because(
          "%s cannot have indices of %s and values of %s", type, indices.type, dictionary.type);
    }
    return new DictionaryColumn(type, indices, new Dictionary(dictionary)).withIndicesChecked();
  }

  static Column read(DataType type, int length, BufferSource source) {
    var encoding = (DataType.Dictionary) type;
    Column indices = FixedWidthColumn.read(encoding.indices(), length, source);
    Dictionary dictionary = source.dictionary(encoding.id());
    if (dictionary == null) {
      if (indices.invalidCount() < length) {
        throw ArrowException.Kind.MALFORMED.because(
            "dictionary %d is used before it was sent", encoding.id());
      }
      dictionary = new Dictionary(Column.of(encoding.values()));
    }
    return new DictionaryColumn(type, indices, dictionary).withIndicesChecked();
  }

  private DictionaryColumn withIndicesChecked() {
    int size = dictionary.length();
    for (int row = 0; row < length; row++) {
      long index = indices.bits(row);
      if ((index < 0 || index >= size) && isValid(row)) {
        throw ArrowException.Kind.MALFORMED.because(
            "row %d has the index %s, but the dictionary has %d values",
            row, indices.value(row), size);
      }
    }
    return this;
  }

  @Override
  void write(BufferSink sink) {
    sink.dictionary(this).write(sink);
  }

  /** Each row's position in the {@link #dictionary}. */
  public Column indices() {
    return indices;
  }

  /** The values, some of which may be unused, null or repeated. */
  public Column dictionary() {
    return dictionary.values();
  }

  @Override
  Column target(int row) {
    return dictionary.values();
  }

  @Override
  int targetRow(int row) {
    return (int) indices.bits(row);
  }

  @Override
  Column slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new DictionaryColumn(type, indices.slice(from, count, slicedValidity), dictionary);
  }

  @Override
  long valueBytes() {
    return indices.valueBytes();
  }

  static final class Builder extends ColumnBuilder {
    private final DataType.Dictionary type;
    private final MergedDictionary dictionary;
    private final IntegerColumn.Builder indices;
    private Map<Object, Integer> indexOfScalar = new HashMap<>();

    /** The appends that grew the dictionary, the latest first. */
    private final Deque<Growth> growths = new ArrayDeque<>();

    private record Growth(int row, int lengthBefore) {}

    Builder(Field field) {
      super(field);
      type = (DataType.Dictionary) field.type();
      dictionary = new MergedDictionary(type);
      indices = new IntegerColumn.Builder(Field.nullable("", type.indices()));
    }

    @Override
    void addValue(Object value) {
      boolean scalar = value instanceof String || value instanceof Long || value instanceof Integer;
      indices.appendLong(
          scalar ? indexOfScalar.computeIfAbsent(value, this::indexOfValue) : indexOfValue(value));
      countValue();
    }

    @Override
    void addEncoded(Column values, int row) {
      indices.appendLong(indexOf(() -> dictionary.indexOf(values, row)));
      countValue();
    }

    private int indexOfValue(Object value) {
      return indexOf(() -> dictionary.indexOf(Column.of(type.values(), value), 0));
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

    /** No index is valid in an empty dictionary, so even a required field is filled with null. */
    @Override
    void addEmptySlot() {
      indices.addNull();
    }

    @Override
    void copySlots(Column source, int from, int to) {
      int before = dictionary.length();
      try {
        indices.copy(
            dictionary.add((DictionaryColumn) source.slice(from, to - from)), 0, to - from);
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
    Column build(Finish finish) {
      return new DictionaryColumn(type, indices.build(finish), dictionary.build(finish));
    }
  }
}
