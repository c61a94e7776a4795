package io.arrowflux.bench.report;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;

/** The files that the benchmarks read. Each is written when it is first needed. */
final class Workloads {
  static final String TICKS = "ticks.arrows";
  static final String WIDE = "wide.arrows";
  static final String BULK = "bulk.arrows";
  static final String TABLE = "table.arrows";
  static final String TABLE_FILE = "table.arrow";
  static final String TABLE_IN_PIECES = "table-16.arrows";
  static final String LOGS = "logs.arrows";
  static final String LOGS_FILE = "logs.arrow";
  static final String EMBEDDINGS = "embeddings.arrows";
  static final String ORDERS = "orders.arrows";
  static final String TRADES = "trades.arrows";

  private record Recipe(int batches, Function<Batches, RecordBatch> next) {}

  private static final Map<String, Recipe> RECIPES =
      Map.ofEntries(
          Map.entry(TICKS, new Recipe(50_000, random -> random.market(16))),
          Map.entry(WIDE, new Recipe(500, random -> random.wide(64))),
          Map.entry(BULK, new Recipe(64, random -> random.market(65_536))),
          Map.entry(TABLE, new Recipe(76, random -> random.table(4096))),
          Map.entry(TABLE_FILE, new Recipe(76, random -> random.table(4096))),
          Map.entry(TABLE_IN_PIECES, new Recipe(2048, random -> random.table(16))),
          Map.entry(LOGS, new Recipe(48, random -> random.logs(8192))),
          Map.entry(LOGS_FILE, new Recipe(48, random -> random.logs(8192))),
          Map.entry(EMBEDDINGS, new Recipe(16, random -> random.embeddings(1024))),
          Map.entry(ORDERS, new Recipe(32, random -> random.orders(8192))),
          Map.entry(TRADES, new Recipe(16, random -> random.trades(65_536))));

  private final Path folder;
  private final String given = System.getProperty("bench.workloads");
  private final Set<String> written = new HashSet<>();

  Workloads(Path folder) {
    this.folder = folder;
  }

  /** Whether we generate it. Python converts one of ours into each of the others. */
  static boolean isOurs(String name) {
    return RECIPES.containsKey(name);
  }

  /** The one of ours that it is, or that Python converts into it. */
  static String sourceOf(String name) {
    return isOurs(name) ? name : name.replaceFirst("[-.].*", ".arrows");
  }

  static int batchesIn(String name) {
    return RECIPES.get(sourceOf(name)).batches;
  }

  Path file(String name) {
    if (!given.isEmpty() && Files.exists(Path.of(given, name))) {
      return Path.of(given, name).toAbsolutePath();
    }
    if (RECIPES.containsKey(name) && written.add(name)) {
      write(name, RECIPES.get(name));
    }
    return folder.resolve(name);
  }

  /** Aligned to 8 bytes, as other libraries write. */
  private void write(String name, Recipe recipe) {
    var random = new Batches();
    List<RecordBatch> batches =
        Stream.generate(() -> recipe.next.apply(random)).limit(recipe.batches).toList();
    Format format = name.endsWith(".arrow") ? Format.FILE : Format.STREAM;
    ArrowFlux.write(
            folder.resolve(name),
            ArrowStream.of(batches.get(0).schema(), Flux.fromIterable(batches)),
            EncodeOptions.defaults().withAlignment(8).withFormat(format))
        .block();
  }
}
