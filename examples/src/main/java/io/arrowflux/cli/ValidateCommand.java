package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.ipc.DecodeOptions;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "validate",
    description = "Check each SRC in strict mode, which adds UTF-8, null counts and value ranges.")
final class ValidateCommand implements Callable<Integer> {
  private static final Reading STRICT =
      Reading.DEFAULT.withOptions(DecodeOptions.defaults().withStrict(true));

  private final Shell shell;

  @Parameters(paramLabel = "SRC", arity = "1..*", description = "The streams or files to check.")
  private List<Location> sources = List.of();

  @Mixin private final RequestOptions request = new RequestOptions();

  ValidateCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public Integer call() {
    boolean allValid = true;
    for (Location source : sources.stream().map(request::source).toList()) {
      allValid &= validate(source);
    }
    return allValid ? ExitCode.OK : Main.FAILURE;
  }

  private boolean validate(Location source) {
    var rows = new LongSummaryStatistics();
    try {
      source
          .read(STRICT, ArrowStream::batches)
          .doOnNext(batch -> rows.accept(batch.rowCount()))
          .blockLast();
    } catch (RuntimeException e) {
      String fault = Failures.describe(e);
      shell.report(fault.startsWith(source + ": ") ? fault : source + ": " + fault);
      return false;
    }
    shell.print(source + ": valid (rows: " + rows.getSum() + ", batches: " + rows.getCount() + ")");
    return true;
  }
}
