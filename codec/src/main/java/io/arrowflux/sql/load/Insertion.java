package io.arrowflux.sql.load;

import io.arrowflux.ArrowStream;
import io.arrowflux.RebatchOptions;
import io.arrowflux.column.Column;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.sql.InsertOptions;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.dialect.Names;
import io.arrowflux.sql.session.Session;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.ContextView;

/** Writes a stream to a table, by the fastest way that the database and the columns allow. */
public final class Insertion {
  /**
   * The size of the pieces that are written. Each piece costs a round trip, and is in memory two or
   * three times while it is written.
   */
  private static final RebatchOptions PIECES =
      RebatchOptions.ofBytes(2 << 20).withMaxRows(1 << 16).withMaxWait(Duration.ofMillis(100));

  /** Encodes some rows at once, and returns the step that sends them to the database. */
  private interface Writer {
    Mono<Void> prepare(List<Column> columns, long firstRow);
  }

  private final Session session;
  private final Dialect dialect;
  private final ArrowStream stream;
  private final List<String> key;

  private Insertion(Session session, Dialect dialect, ArrowStream stream, List<String> key) {
    this.session = session;
    this.dialect = dialect;
    this.stream = stream;
    List<String> names = stream.schema().fields().stream().map(Field::name).toList();
    this.key =
        key.stream()
            .map(name -> stream.schema().field(Names.spelling(name, names)).name())
            .toList();
  }

  /** Emits the number of rows, once all are written and our own transaction is committed. */
  public static Mono<Long> insert(
      Function<ContextView, ? extends Session> sessions,
      String table,
      ArrowStream stream,
      InsertOptions options) {
    Objects.requireNonNull(table, "table");
    Objects.requireNonNull(stream, "stream");
    return Session.during(
            sessions,
            (session, dialect) ->
                new Insertion(session, dialect, stream, options.key())
                    .into(table, options.create())
                    .flatMap(rows -> session.end(true).thenReturn(rows))
                    .flux())
        .single();
  }

  private Mono<Long> into(String name, boolean create) {
    if (stream.schema().fields().isEmpty()) {
      return stream
          .batches()
          .any(batch -> batch.rowCount() > 0)
          .flatMap(
              any ->
                  any
                      ? Mono.error(
                          ArrowException.Kind.MISMATCH.because(
                              "rows without columns cannot be inserted"))
                      : Mono.just(0L));
    }
    Mono<Table> find = Mono.defer(() -> Table.find(session, dialect, name));
    Mono<Table> made =
        create
            ? Mono.defer(() -> Table.create(session, dialect, name, stream.schema(), key))
                .then(find)
            : Mono.empty();
    Mono<Boolean> begin = Mono.defer(() -> session.begin(Session.Purpose.INSERT));
    Mono<Table> table = find.switchIfEmpty(made);
    // Where CREATE TABLE commits, it would end our transaction, so it runs before the transaction
    // begins.
    return (dialect.canUndoCreate() ? begin.then(table) : table.delayUntil(found -> begin))
        .switchIfEmpty(
            Mono.error(
                () ->
                    ArrowException.Kind.MISMATCH.because(
                        "there is no table \"%s\"; to make it, use the option to create", name)))
        .flatMap(this::fill);
  }

  private Mono<Long> fill(Table table) {
    Schema schema = stream.schema();
    List<ColumnFit> fits =
        schema.fields().stream()
            .map(field -> new ColumnFit(dialect, field, table.column(field.name())))
            .toList();
    if (fits.stream().map(fit -> fit.target).distinct().count() < fits.size()) {
      throw ArrowException.Kind.MISMATCH.because(
          "two columns of %s have the same name in the table", schema);
    }
    Writer writer = writerFor(table, fits);
    var rows = new AtomicLong();
    // The next piece is prepared while the database works on this one.
    Flux<Void> written =
        stream
            .transform(
                batches -> batches.doOnNext(batch -> schema.requireSameFields(batch.schema())))
            .rebatch(PIECES)
            .batches()
            .filter(batch -> batch.rowCount() > 0)
            .publishOn(Schedulers.parallel(), true, 1)
            .map(
                batch -> {
                  long first = rows.getAndAdd(batch.rowCount());
                  return writer.prepare(
                      IntStream.range(0, fits.size())
                          .mapToObj(i -> fits.get(i).apply(batch.column(i), first))
                          .toList(),
                      first);
                })
            .hide()
            .concatMapDelayError(write -> write, false, 1);
    return dialect
        .prepareInserts(
            session,
            table.path(),
            fits.stream().map(fit -> fit.target.name()).toList(),
            key.stream().map(name -> table.column(name).name()).toList(),
            !session.isInCallersTransaction())
        .thenMany(written)
        .then(Mono.fromSupplier(rows::get));
  }

  private Writer writerFor(Table table, List<ColumnFit> fits) {
    String name = dialect.quoted(table.path());
    boolean bulk = key.isEmpty() && fits.stream().allMatch(fit -> fit.target.bulk());
    BiFunction<String, ByteBuffer, Mono<Void>> copying = bulk ? session.copying() : null;
    BinaryCopy binary = copying == null ? null : BinaryCopy.of(fits);
    if (copying != null && binary != null) {
      String sql =
          fits.stream()
              .map(fit -> dialect.quoted(fit.target.name()))
              .collect(
                  Collectors.joining(", ", "COPY " + name + " (", ") FROM STDIN (FORMAT binary)"));
      return (columns, firstRow) -> copying.apply(sql, binary.encode(columns, firstRow));
    }
    List<Integer> order =
        IntStream.range(0, fits.size())
            .boxed()
            .sorted(Comparator.comparingInt(i -> table.columns().indexOf(fits.get(i).target)))
            .toList();
    Function<List<Column>, Mono<Void>> appending =
        bulk && fits.size() == table.columns().size() ? session.appending(table.columns()) : null;
    if (appending != null) {
      return (columns, firstRow) -> appending.apply(order.stream().map(columns::get).toList());
    }
    var statements =
        new InsertStatements(
            session, dialect, name, fits, key.stream().map(stream.schema()::indexOf).toList());
    var unused = statements.sql(1); // fails now if the database has no upsert
    return statements::write;
  }
}
