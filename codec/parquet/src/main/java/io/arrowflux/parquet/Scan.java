package io.arrowflux.parquet;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.work.Work;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Reads a file's wanted columns, one row group at a time. The columns of a batch are decoded in
 * parallel.
 */
final class Scan {
  /** About what a batch should take. */
  private static final long BATCH_BYTES = 8 << 20;

  private static final int LEAST_READ_BYTES = 16 << 10;
  private static final int MOST_READ_BYTES = 2 << 20;

  private final ByteRanges file;
  private final FileFooter footer;
  private final Settings settings;
  private final List<Node> columns;
  private final List<Node> leaves;
  private final Schema schema;

  Scan(ByteRanges file, FileFooter footer, Settings settings) {
    this.file = file;
    this.footer = footer;
    this.settings = settings;
    Metadata others = StoredSchema.otherMetadata(footer.metadata());
    boolean bySpark =
        others.entries().stream().anyMatch(entry -> entry.key().startsWith("org.apache.spark."));
    List<Node> found =
        FileSchema.columnsOf(
            footer.metadata(),
            settings,
            Objects.requireNonNullElse(
                settings.int96Unit, bySpark ? TimeUnit.MICROSECOND : TimeUnit.NANOSECOND));
    Schema stored = StoredSchema.read(footer.metadata(), found.size());
    List<Node> all =
        stored == null
            ? found
            : IntStream.range(0, found.size())
                .mapToObj(i -> StoredSchema.restored(found.get(i), stored.field(i)))
                .toList();
    Schema whole =
        Schema.of(all.stream().map(Node::field).toList())
            .withMetadata(stored == null ? others : stored.metadata());
    int[] wanted =
        settings.columns == null
            ? IntStream.range(0, all.size()).toArray()
            : settings.columns.stream().mapToInt(whole::indexOf).toArray();
    schema = whole.select(wanted);
    columns = IntStream.of(wanted).mapToObj(all::get).toList();
    leaves = IntStream.of(wanted).distinct().mapToObj(all::get).flatMap(Node::leaves).toList();
  }

  ArrowStream stream() {
    Flux<RecordBatch> batches =
        Flux.defer(
            () -> {
              var progress = new Progress();
              return Mono.defer(progress::next).repeat(progress::hasNext);
            });
    return ArrowStream.of(schema, batches.subscribeOn(Schedulers.boundedElastic()));
  }

  private static Node.Leaf leafOf(Node node) {
    return Objects.requireNonNull(node.leaf());
  }

  /** One subscription's way through the row groups. It makes one batch at a time. */
  private final class Progress {
    private final Iterator<RowGroup> groups = footer.metadata().getRow_groups().iterator();
    private final IdentityHashMap<Node, ColumnReader> readers = new IdentityHashMap<>();
    private long rowsLeft;
    private int batchRows;

    boolean hasNext() {
      return rowsLeft > 0 || groups.hasNext();
    }

    Mono<RecordBatch> next() {
      if (rowsLeft > 0) {
        return batch();
      }
      RowGroup group = groups.hasNext() ? groups.next() : null;
      if (group != null && group.getNum_rows() < 0) {
        throw ArrowException.Kind.MALFORMED.because("a row group has %d rows", group.getNum_rows());
      }
      return group == null || group.getNum_rows() == 0
          ? Mono.empty()
          : open(group).then(Mono.defer(this::batch));
    }

    /** The dictionaries are read first, since they show how large the rows are. */
    private Mono<Void> open(RowGroup group) {
      rowsLeft = group.getNum_rows();
      var allowance = new Allowance(settings.maxBytes);
      int readBytes =
          Math.max(
              LEAST_READ_BYTES,
              Math.min(MOST_READ_BYTES, settings.maxBytes / 8 / Math.max(1, leaves.size())));
      leaves.forEach(
          leaf ->
              readers.put(
                  leaf,
                  new ColumnReader(leaf, chunkOf(leaf, group), footer, readBytes, allowance)));
      return sideBySide(leaves, leaf -> fill(leaf, 0))
          .then(
              Mono.fromRunnable(
                  () -> {
                    double bytes =
                        leaves.stream()
                            .mapToDouble(
                                leaf -> {
                                  ColumnMetaData chunk = chunkOf(leaf, group);
                                  return Math.max(
                                      (double) chunk.getTotal_uncompressed_size(),
                                      (double) chunk.getNum_values()
                                          * (double) readerOf(leaf).bytesPerEntry());
                                })
                            .sum();
                    double ofLists =
                        columns.stream()
                            .mapToDouble(column -> fixedListBytes(column.field().type(), 1))
                            .sum();
                    new Allowance(settings.maxBytes).change((long) ofLists);
                    bytes = Math.max(bytes, ofLists * (double) rowsLeft);
                    batchRows =
                        (int)
                            Math.max(
                                1,
                                Math.min(
                                    settings.batchRows,
                                    (double) Math.min(BATCH_BYTES, settings.maxBytes / 8)
                                        * (double) rowsLeft
                                        / Math.max(1, bytes)));
                  }));
    }

    private Mono<RecordBatch> batch() {
      int rows = (int) Math.min(rowsLeft, batchRows);
      rowsLeft -= rows;
      List<Node> distinct =
          columns.stream()
              .filter(Collections.newSetFromMap(new IdentityHashMap<Node, Boolean>())::add)
              .toList();
      Map<Node, Layout> built = Collections.synchronizedMap(new IdentityHashMap<>());
      return sideBySide(
              distinct,
              column ->
                  Flux.fromStream(column::leaves)
                      .concatMap(leaf -> fill(leaf, rows))
                      .then(
                          Mono.fromRunnable(
                              () -> built.put(column, withinHeap(() -> assemble(column, rows))))))
          .then(
              Mono.fromSupplier(
                  () ->
                      Layouts.batch(
                          schema,
                          rows,
                          Metadata.EMPTY,
                          columns.stream().map(built::get).toList())));
    }

    private Layout assemble(Node column, int rows) {
      var entries = new IdentityHashMap<Node, Entries>();
      column.leaves().forEach(leaf -> entries.put(leaf, readerOf(leaf).take()));
      Layout layout =
          new Assembly(leaf -> Objects.requireNonNull(entries.get(leaf))).columnOf(column);
      if (layout.length != rows
          || (rowsLeft == 0 && !column.leaves().allMatch(leaf -> readerOf(leaf).isAtEnd()))) {
        throw ArrowException.Kind.MALFORMED
            .because("a column has another number of rows than its row group")
            .inField(column.field().name());
      }
      return layout;
    }

    /**
     * Decodes rows, and fetches bytes whenever it needs more. The source may answer on an event
     * loop, so decoding moves off that thread at once.
     */
    private Mono<Void> fill(Node leaf, int rows) {
      ColumnReader reader = readerOf(leaf);
      var done = new AtomicBoolean();
      return Mono.defer(
              () -> {
                done.set(withinHeap(() -> reader.fill(rows)));
                Pages.Range range = reader.pages.wanted();
                return done.get()
                    ? Mono.empty()
                    : FileFooter.fetch(file, range.offset(), range.length())
                        .flatMap(Scan::offEventLoop)
                        .doOnNext(reader.pages::offer);
              })
          .repeat(() -> !done.get())
          .onErrorMap(ArrowException.class, e -> e.inField(leaf.field().name()))
          .then();
    }

    private ColumnReader readerOf(Node leaf) {
      return Objects.requireNonNull(readers.get(leaf));
    }
  }

  /**
   * Runs work for each node in parallel. The threads may block, since a codec's first use loads its
   * library. The first failure is signalled only after the other workers have ended.
   */
  private static Mono<Void> sideBySide(List<Node> nodes, Function<Node, Mono<Void>> work) {
    return Mono.defer(
        () -> {
          var failure = new AtomicReference<@Nullable Throwable>();
          var next = new AtomicInteger();
          Mono<Void> worker =
              Mono.defer(
                      () -> {
                        int index = next.getAndIncrement();
                        return index < nodes.size() ? work.apply(nodes.get(index)) : Mono.empty();
                      })
                  .repeat(() -> next.get() < nodes.size() && failure.get() == null)
                  .doOnError(error -> failure.compareAndSet(null, error))
                  .onErrorComplete()
                  .then()
                  .subscribeOn(Schedulers.boundedElastic());
          return Mono.when(Collections.nCopies(Work.threads(), worker))
              .then(
                  Mono.defer(
                      () -> failure.get() == null ? Mono.empty() : Mono.error(failure::get)));
        });
  }

  /**
   * Turns an OutOfMemoryError into an ArrowException. Reactor would not signal the Error, and the
   * subscriber would wait for ever.
   */
  private static <T> T withinHeap(Supplier<T> work) {
    try {
      return work.get();
    } catch (OutOfMemoryError e) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "a batch does not fit the heap; lower withBatchRows, or read fewer columns");
    }
  }

  /**
   * The bytes that a row's fixed-size lists take in memory. They take them even when null, although
   * the file stores a null in a few bits.
   */
  private static double fixedListBytes(DataType type, double slots) {
    if (type instanceof DataType.FixedSizeList list) {
      DataType element = type.children().get(0).type();
      double elements = slots * list.size();
      return elements * Math.max(Integer.BYTES, LayoutKind.plainBitWidth(element) / Byte.SIZE)
          + fixedListBytes(element, elements);
    }
    return type instanceof DataType.Struct
        ? type.children().stream().mapToDouble(child -> fixedListBytes(child.type(), slots)).sum()
        : 0;
  }

  private static Mono<Bytes> offEventLoop(Bytes fetched) {
    return Schedulers.isInNonBlockingThread()
        ? Mono.just(fetched).publishOn(Schedulers.boundedElastic())
        : Mono.just(fetched);
  }

  private static ColumnMetaData chunkOf(Node leaf, RowGroup group) {
    int index = leafOf(leaf).index();
    ColumnChunk chunk =
        index < group.getColumnsSize() ? group.getColumns().get(index) : new ColumnChunk();
    if (chunk.isSetCrypto_metadata()) {
      throw FileFooter.encrypted();
    } else if (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty()) {
      throw ArrowException.Kind.UNSUPPORTED.because(
          "the columns lie in other files, as in a dataset's _metadata; read those");
    } else if (!chunk.isSetMeta_data()) {
      throw ArrowException.Kind.MALFORMED
          .because("a row group lacks a column")
          .inField(leaf.field().name());
    }
    return chunk.getMeta_data();
  }
}
