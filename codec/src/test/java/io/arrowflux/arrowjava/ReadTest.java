package io.arrowflux.arrowjava;

import static io.arrowflux.testing.Streams.PATIENCE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.Column;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Streams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

@Tag("arrow-java")
class ReadTest {
  private static final byte[] THREE_BATCHES =
      Streams.encode(Streams.numbers(0, 2), Streams.numbers(2, 2), Streams.numbers(4, 2));

  private final List<String> events = new CopyOnWriteArrayList<>();
  private final Set<String> threads = ConcurrentHashMap.newKeySet();
  private final CountDownLatch allClosed = new CountDownLatch(1);

  @Test
  void loadsOnDemandAndClosesBeforeCompleting() {
    StepVerifier.create(ArrowJava.read(opener(THREE_BATCHES, () -> {})), 1)
        .expectNext(Streams.numbers(0, 2))
        .then(() -> assertThat(events).containsExactly("load"))
        .thenRequest(3)
        .expectNext(Streams.numbers(2, 2), Streams.numbers(4, 2))
        .expectComplete()
        .verify(PATIENCE);

    assertThat(events)
        .containsExactly("load", "load", "load", "load", "reader closed", "allocator closed");
    assertThat(threads).allMatch(name -> name.startsWith("boundedElastic"));
  }

  @Test
  void soundBatchesComeBeforeTheReadersError() {
    byte[] cut = Arrays.copyOf(THREE_BATCHES, THREE_BATCHES.length - 20);

    StepVerifier.create(ArrowJava.read(opener(cut, () -> {})))
        .expectNextCount(2)
        .expectError(IOException.class)
        .verify(PATIENCE);
    assertThat(events).endsWith("reader closed", "allocator closed");
  }

  @Test
  void cancellingWaitsForTheLoadInProgress() throws InterruptedException {
    var loading = new CountDownLatch(1);
    var proceed = new CompletableFuture<Void>();
    Runnable stall =
        () -> {
          loading.countDown();
          proceed.join();
        };
    Disposable subscription = ArrowJava.read(opener(THREE_BATCHES, stall)).subscribe();
    await(loading);

    subscription.dispose();
    proceed.complete(null);

    await(allClosed);
    assertThat(events).containsExactly("load", "reader closed", "allocator closed");
    assertThat(threads).allMatch(name -> name.startsWith("boundedElastic"));
  }

  @Test
  void cancellingWhileOpeningStillCloses() throws InterruptedException {
    var opening = new CountDownLatch(1);
    var proceed = new CompletableFuture<Void>();
    ReaderOpener slow =
        resources -> {
          opening.countDown();
          proceed.join();
          return opener(THREE_BATCHES, () -> {}).open(resources);
        };
    Disposable subscription = ArrowJava.read(slow).subscribe();
    await(opening);

    subscription.dispose();
    proceed.complete(null);

    await(allClosed);
    assertThat(events).containsExactly("reader closed", "allocator closed");
  }

  @Test
  void aFailureToOpenIsSignalledEvenIfItIsAnError() {
    var failure = new ExceptionInInitializerError("a flag is missing");
    var alsoFailed = new IOException("cannot close");
    ReaderOpener failing =
        resources -> {
          resources.<AutoCloseable>add(() -> note("first closed"));
          resources.<AutoCloseable>add(
              () -> {
                throw alsoFailed;
              });
          throw failure;
        };

    StepVerifier.create(ArrowJava.read(failing))
        .expectErrorMatches(failure::equals)
        .verify(PATIENCE);
    assertThat(events).containsExactly("first closed");
    assertThat(failure.getSuppressed()).contains(alsoFailed);
  }

  @Test
  void aFailureToCloseIsNotASuccess() {
    ReaderOpener leaking =
        resources -> {
          resources.<AutoCloseable>add(
              () -> {
                throw new IOException("cannot close");
              });
          return opener(THREE_BATCHES, () -> {}).open(resources);
        };

    StepVerifier.create(ArrowJava.read(leaking)).expectNextCount(3).expectError().verify(PATIENCE);
  }

  @Test
  void theScopeHasTheSchemaOfAnEmptyResult() {
    byte[] empty = ArrowMessages.encodeStream(Streams.NUMBERS, List.of(), EncodeOptions.defaults());

    assertThat(Chunker.join(ArrowJava.read(opener(empty, () -> {}), ArrowFlux::encode)))
        .isEqualTo(empty);
  }

  @Test
  void batchesCannotBeReadTwiceOrAfterTheScope() {
    ReaderOpener opener = opener(THREE_BATCHES, () -> {});
    ArrowStream escaped = ArrowJava.read(opener, Mono::just).blockLast(PATIENCE);

    StepVerifier.create(escaped.batches())
        .expectErrorMatches(e -> e.getMessage().contains("the scope ended"))
        .verify(PATIENCE);
    StepVerifier.create(ArrowJava.read(opener, in -> in.batches().repeat(1)))
        .expectNextCount(3)
        .expectErrorMatches(e -> e.getMessage().contains("once"))
        .verify(PATIENCE);
  }

  @Test
  void aDictionaryIsCopiedAgainOnlyWhenItChanges() {
    DataType type = DataType.dictionaryOf(DataType.INT8, DataType.UTF8);
    RecordBatch first = Streams.batchOf(Column.of(type, "a", "b"));
    RecordBatch replaced = Streams.batchOf(Column.of(type, "c", "d"));

    List<RecordBatch> batches =
        Streams.all(ArrowJava.read(opener(Streams.encode(first, first, replaced), () -> {})));

    assertThat(batches).containsExactly(first, first, replaced);
    assertThat(((DictionaryColumn) batches.get(1).column(0)).dictionary())
        .isSameAs(((DictionaryColumn) batches.get(0).column(0)).dictionary());
  }

  @Test
  void anInnerDictionaryMayChangeUnderEqualOuterIndices() {
    DataType inner = DataType.dictionaryOf(DataType.INT8, DataType.UTF8);
    DataType type =
        DataType.dictionaryOf(DataType.INT8, DataType.structOf(Field.nullable("tag", inner)));
    RecordBatch first = Streams.batchOf(Column.of(type, List.of("a")));
    RecordBatch second = Streams.batchOf(Column.of(type, List.of("b")));

    assertThat(Streams.all(ArrowJava.read(opener(Streams.encode(first, second), () -> {}))))
        .containsExactly(first, second);
  }

  /** The allocator is noted as closed only if nothing leaked. */
  private ReaderOpener opener(byte[] stream, Runnable beforeLoad) {
    return resources -> {
      resources.<AutoCloseable>add(allClosed::countDown);
      var allocator = new RootAllocator();
      resources.<AutoCloseable>add(
          () -> {
            allocator.close();
            note("allocator closed");
          });
      return new ArrowStreamReader(new ByteArrayInputStream(stream), allocator) {
        @Override
        public boolean loadNextBatch() throws IOException {
          beforeLoad.run();
          note("load");
          return super.loadNextBatch();
        }

        @Override
        public void close() throws IOException {
          super.close();
          note("reader closed");
        }
      };
    };
  }

  private void note(String event) {
    events.add(event);
    threads.add(Thread.currentThread().getName());
  }

  private static void await(CountDownLatch latch) throws InterruptedException {
    assertThat(latch.await(PATIENCE.toSeconds(), SECONDS)).isTrue();
  }
}
