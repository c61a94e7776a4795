package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import java.util.ArrayList;

/** Appends one row of a column to a builder of another type. */
interface RowCast {
  /** Throws a Misfit if the value would change. */
  void append(Column source, int row, ColumnBuilder target);

  /** A value that does not fit, on its way up to where its row is known. */
  final class Misfit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String value;
    private final String wanted;

    /** The innermost field first. */
    private final ArrayList<String> path = new ArrayList<>();

    Misfit(String value, String wanted) {
      super(null, null, false, false);
      this.value = value;
      this.wanted = wanted;
    }

    Misfit(Column source, int row, DataType wanted) {
      this(CellText.quoted(source, row), wanted.toString());
    }

    Misfit inField(String name) {
      path.add(name);
      return this;
    }

    ArrowException inRow(long row) {
      ArrowException fault =
          ArrowException.Kind.MISMATCH.because("%s in row %d does not fit %s", value, row, wanted);
      for (String name : path) {
        fault = name.isEmpty() ? fault : fault.inField(name);
      }
      return fault;
    }
  }
}
