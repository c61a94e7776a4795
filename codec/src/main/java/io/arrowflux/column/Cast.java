package io.arrowflux.column;

import io.arrowflux.column.internal.Dictionary;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import org.jspecify.annotations.Nullable;

/** Casts the columns of one type to a field: as they lie if they can, and else row by row. */
final class Cast {
  private record Known(Dictionary from, Dictionary to) {}

  private final Field target;
  private final RowCast rows;

  /** Between two dictionaries, whose values are cast once for all batches that share them. */
  private final @Nullable Cast ofDictionary;

  private @Nullable Known lastDictionary;

  Cast(DataType from, Field target) {
    this.target = target;
    rows = RowCasts.of(from, target);
    ofDictionary =
        from instanceof DataType.Dictionary source
                && target.type() instanceof DataType.Dictionary to
            ? new Cast(source.values(), Field.nullable("", to.values()))
            : null;
  }

  Column apply(Column column, long firstRow) {
    Column whole = Relabel.as(column, target);
    if (whole == null && ofDictionary != null && (target.nullable() || column.nullCount() == 0)) {
      whole = inTwoParts((DictionaryColumn) column, ofDictionary);
    }
    return whole == null ? rowByRow(column, firstRow) : whole;
  }

  private Column rowByRow(Column column, long firstRow) {
    ColumnBuilder builder = Layout.builder(target).reserve(column.length);
    int row = 0;
    try {
      for (; row < column.length; row++) {
        rows.append(column, row, builder);
      }
    } catch (RowCast.Misfit misfit) {
      throw misfit.inRow(firstRow + row);
    }
    return builder.build();
  }

  /** Null if a value does not fit, which matters only if a row uses it. */
  private @Nullable Column inTwoParts(DictionaryColumn whole, Cast values) {
    var type = (DataType.Dictionary) target.type();
    Known known = lastDictionary;
    boolean changed = known != null && !known.from.isSameAs(whole.dictionary);
    DictionaryColumn column =
        changed && !type.ordered() && Trim.isWorthwhile(whole) ? Trim.dictionary(whole) : whole;
    try {
      Dictionary cast =
          known == null || changed
              ? new Dictionary(values.apply(column.dictionary(), 0))
              : known.to;
      if (column.dictionary.isSameAs(whole.dictionary)) {
        lastDictionary = new Known(whole.dictionary, cast);
      }
      return new DictionaryColumn(type, column.indices.cast(type.indices()), cast);
    } catch (ArrowException maybeUnused) {
      return null;
    }
  }
}
