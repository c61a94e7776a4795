package io.arrowflux.examples;

import static io.arrowflux.Aggregate.first;
import static io.arrowflux.Aggregate.last;
import static io.arrowflux.Aggregate.max;
import static io.arrowflux.Aggregate.min;
import static io.arrowflux.Aggregate.sum;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.Window;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import java.nio.file.Path;
import java.time.Duration;

/** Turns trades into one-minute bars for each symbol: {@code Candles IN OUT}. */
public final class Candles {
  private Candles() {}

  public static void main(String[] args) {
    Format format = args[1].matches("(?i).*\\.(arrow|feather)") ? Format.FILE : Format.STREAM;
    EncodeOptions options = EncodeOptions.defaults().withFormat(format);
    ArrowFlux.read(Path.of(args[0]), in -> ArrowFlux.write(Path.of(args[1]), bars(in), options))
        .blockLast();
  }

  /** From the columns at, sym, price and qty. Trades may be out of order by five minutes. */
  public static ArrowStream bars(ArrowStream trades) {
    return trades
        .groupBy("sym")
        .window(Window.tumbling("at", Duration.ofMinutes(1)).withLateness(Duration.ofMinutes(5)))
        .aggregate(
            first("price").as("open"),
            max("price").as("high"),
            min("price").as("low"),
            last("price").as("close"),
            sum("qty").as("volume"))
        .rename("window_start", "minute")
        .drop("window_end");
  }
}
