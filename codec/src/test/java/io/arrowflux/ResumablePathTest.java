package io.arrowflux;

import static io.arrowflux.testing.Streams.NUMBERS;
import static io.arrowflux.testing.Streams.PATIENCE;
import static io.arrowflux.testing.Streams.numbers;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.testing.Faults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

class ResumablePathTest {
  private static final List<RecordBatch> OLD = batchesFrom(0);

  private final List<RecordBatch> got = new ArrayList<>();
  private Path file;
  private Path other;

  @BeforeEach
  void write(@TempDir Path folder) throws IOException {
    file = folder.resolve("served.arrows");
    other = folder.resolve("other.arrows");
    ArrowFlux.write(file, ArrowStream.of(NUMBERS, Flux.fromIterable(OLD))).block(PATIENCE);
    ArrowFlux.write(other, ArrowStream.of(NUMBERS, Flux.fromIterable(batchesFrom(7))))
        .block(PATIENCE);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0)); // whatever the clock's step
  }

  @Test
  void aFileThatIsOverwrittenInPlaceGivesNoNewRow() {
    assertGoneAfterOldRows(readDuring(() -> Files.write(file, Files.readAllBytes(other), WRITE)));
  }

  @Test
  void aFileThatIsEmptiedDoesNotSeemToEndOrToBeDamaged() {
    assertGoneAfterOldRows(readDuring(() -> Files.write(file, new byte[0])));
  }

  @Test
  void aFileThatIsReplacedAndThenOverwrittenGivesNoNewRow() {
    assertGoneAfterOldRows(
        readDuring(
            () -> {
              Path away = Files.move(file, file.resolveSibling("away"));
              Files.copy(other, file);
              Files.write(away, Files.readAllBytes(other), WRITE);
            }));
  }

  @Test
  void aMissingFolderIsNotGoneSinceItMayComeBack() {
    Path unmounted = file.resolveSibling("unmounted").resolve("served.arrows");

    assertThat(
            catchThrowable(
                () -> Resumable.of(unmounted).read(new Position("any", 1)).blockFirst(PATIENCE)))
        .hasCauseInstanceOf(NoSuchFileException.class);
  }

  @Test
  void theBatchesBeforeADamageAreDelivered() throws IOException {
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(whole, whole.length - 100));

    Faults.assertFault(readDuring(() -> {}), ArrowException.Kind.TRUNCATED, "missing");
    assertThat(got).isEqualTo(OLD.subList(0, OLD.size() - 1));
  }

  @Test
  void aPositionInAMovedFileIsGone() throws IOException {
    Position stored = Resumable.of(file).read(Position.START).blockFirst(PATIENCE).next();
    Files.move(file, other, REPLACE_EXISTING);

    Faults.assertFault(
        catchThrowable(() -> Resumable.of(file).read(stored).blockFirst(PATIENCE)),
        ArrowException.Kind.GONE,
        "moved or deleted");
    assertThat(catchThrowable(() -> Resumable.of(file).read(Position.START).blockFirst(PATIENCE)))
        .hasCauseInstanceOf(NoSuchFileException.class);
  }

  /** Makes the change after the first batch, and returns the error that ends the reading. */
  private Throwable readDuring(ThrowingCallable change) {
    Flux<PositionedBatch> reading =
        Resumable.of(file)
            .read(Position.START)
            .doOnNext(
                each -> {
                  if (got.isEmpty()) {
                    assertThatCode(change).doesNotThrowAnyException();
                  }
                  got.add(each.batch());
                });
    return catchThrowable(() -> reading.blockLast(PATIENCE));
  }

  private void assertGoneAfterOldRows(Throwable error) {
    Faults.assertFault(error, ArrowException.Kind.GONE, "changed while it was being read");
    assertThat(got).isNotEmpty().isEqualTo(OLD.subList(0, got.size()));
  }

  private static List<RecordBatch> batchesFrom(int first) {
    return IntStream.range(0, 500).mapToObj(i -> numbers(first + i * 1000, 1000)).toList();
  }
}
