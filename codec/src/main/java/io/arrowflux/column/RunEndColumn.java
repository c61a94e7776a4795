package io.arrowflux.column;

import io.arrowflux.layout.RunEndLayout;
import java.util.Objects;

/**
 * A column that stores each run of equal values once. The getters find a row's run by binary
 * search; to be faster, walk the runs.
 */
public final class RunEndColumn extends Column {
  private final RunEndLayout runs;
  private final Column values;

  RunEndColumn(RunEndLayout runs) {
    super(runs);
    this.runs = runs;
    values = over(runs.values());
  }

  /** One value per run. In a slice, this also includes the runs before and after the slice. */
  public Column values() {
    return values;
  }

  /** The position in {@link #values} of the run that a row belongs to. */
  public int runOf(int row) {
    return runs.runOf(row);
  }

  /** The row after a run's last, from 0 to this column's length. */
  public int runEnd(int run) {
    return runs.runEnd(Objects.checkIndex(run, values.length()));
  }
}
