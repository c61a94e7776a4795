package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.schema.DataType;

/**
 * A column of indices into a dictionary. It keeps the dictionary that it arrived with, whatever the
 * stream sends later. The getters give the values that the indices stand for.
 */
public final class DictionaryColumn extends Column {
  private final Column indices;
  private final Column dictionary;

  DictionaryColumn(DictionaryLayout encoded) {
    super(encoded);
    indices = over(encoded.indices);
    dictionary = over(encoded.dictionary);
  }

  /**
   * A column from its two parts. Give many batches the same {@code dictionary}, and the encoder
   * sends it once.
   *
   * @throws ArrowException if a part has another type, or an index is outside the dictionary
   */
  public static DictionaryColumn of(DataType.Dictionary type, Column indices, Column dictionary) {
    return new DictionaryColumn(
        DictionaryLayout.of(type, indices.layout, dictionary.asDictionary()));
  }

  /** Each row's position in the {@link #dictionary}. */
  public Column indices() {
    return indices;
  }

  /** The values, some of which may be unused, null or repeated. */
  public Column dictionary() {
    return dictionary;
  }
}
