package io.arrowflux.compute;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.schema.DataType;
import java.util.ArrayList;

/** Appends one row of a column to a builder of another type. */
interface RowCast {
  /** Throws a Failure if the value would change. */
  void append(Layout source, int row, LayoutBuilder target);

  /** A value that does not fit. It is thrown up to the caller that knows the row. */
  final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String value;
    private final String wanted;

    /** The innermost field first. */
    private final ArrayList<String> path = new ArrayList<>();

    Failure(String value, String wanted) {
      super(null, null, false, false);
      this.value = value;
      this.wanted = wanted;
    }

    Failure(Layout source, int row, DataType wanted, String reason) {
      this(CellText.quoted(source, row), wanted + reason);
    }

    Failure inField(String name) {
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
