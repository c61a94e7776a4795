package io.arrowflux.recording;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.arrowflux.ArrowEncoder;
import io.arrowflux.ArrowMessages;
import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/**
 * Appends batches to a recording's files. Every method blocks, and one thread calls it at a time.
 */
final class Recorder implements Closeable {
  private final Folder folder;
  private final Schema schema;
  private final Rolling rolling;
  private final EncodeOptions encoding;
  private final Retention retention;
  private final WriterLock lock;
  private final StateFiles stateFiles;

  /** The state that is known to be on disk. */
  private State stored;

  /** The stored state, plus the whole batches that were written since. */
  private State written;

  private @Nullable OpenFile open;

  private record OpenFile(FileChannel channel, ArrowEncoder encoder, long openedNanos) {}

  /** An earlier writer stored more rows after the source was opened. */
  static final class SourceMoved extends IllegalStateException {
    private static final long serialVersionUID = 1;

    SourceMoved(Position reached, Position opened) {
      super("the recording has reached " + reached + " of its source, and not " + opened);
    }
  }

  private Recorder(
      Folder folder, Schema schema, Rolling rolling, EncodeOptions encoding, WriterLock lock)
      throws IOException {
    this.folder = folder;
    this.rolling = rolling;
    this.encoding = encoding;
    this.lock = lock;
    if (!folder.hasRecording()) {
      folder.create(schema);
    }
    this.schema = ArrowMessages.decodeSchema(ByteBuffer.wrap(folder.schemaStream()));
    this.schema.requireSameFields(schema);
    retention = new Retention(rolling);
    stored = StateFiles.latest(folder);
    written = stored;
    stateFiles = new StateFiles(folder, stored);
  }

  /**
   * Takes the folder, and mends what the last writer left. {@code source} is the position of the
   * first row to come, or START.
   */
  static Recorder open(
      Folder folder,
      Schema schema,
      Position source,
      Rolling rolling,
      EncodeOptions encoding,
      BooleanSupplier cancelled)
      throws IOException {
    if (folder.format() != null) {
      var unused = folder.format().encode(ArrowStream.of(schema, Flux.empty())); // checks the types
    }
    Files.createDirectories(folder.path());
    Closeable held = WriterLock.take(folder, cancelled);
    try {
      var recorder = new Recorder(folder, schema, rolling, encoding, (WriterLock) held);
      held = recorder::release;
      recorder.mend(source);
      return recorder;
    } catch (Throwable e) {
      held.close();
      throw e;
    }
  }

  Position storedEnd() {
    return stored.end();
  }

  void write(RecordBatch batch) throws IOException {
    for (int row = 0; row < batch.rowCount(); ) {
      int count = (int) Math.min(batch.rowCount() - row, rolling.rows() - written.openRows());
      append(batch.slice(row, count));
      row += count;
      if (written.openRows() >= rolling.rows() || written.openBytes() >= rolling.bytes()) {
        roll();
      }
    }
  }

  /** Stores what was written, and applies the time limits for ending and deleting files. */
  void tick() throws IOException {
    store();
    if (open != null
        && Duration.ofNanos(System.nanoTime() - open.openedNanos).compareTo(rolling.time()) >= 0) {
      roll();
    }
    retention.apply();
  }

  @Override
  public void close() throws IOException {
    try {
      roll();
    } finally {
      release();
    }
  }

  private void mend(Position source) throws IOException {
    save(Mending.checked(folder, stored));
    Mending.finishOpenFile(folder, stored);
    if (!stored.source().isStart() && !source.equals(stored.source())) {
      throw source.isStart()
          ? new IllegalStateException(
              "the recording follows a resumable source, which is at "
                  + stored.source()
                  + "; append that source by its positions, or use another folder")
          : new SourceMoved(stored.source(), source);
    }
    save(new State(stored.end(), stored.end().row(), 0, source));
    for (long firstRow : folder.finishedRows()) {
      keep(firstRow);
    }
    retention.apply();
  }

  private void append(RecordBatch batch) throws IOException {
    if (open == null) {
      open =
          new OpenFile(
              FileChannel.open(
                  folder.openFile(written.openRow()), CREATE, WRITE, TRUNCATE_EXISTING),
              ArrowEncoder.create(schema, encoding),
              System.nanoTime());
      folder.syncNames();
    }
    long end = written.openBytes();
    for (ByteBuffer chunk : open.encoder.encode(batch)) {
      int length = chunk.remaining();
      Folder.writeAt(open.channel, end, chunk);
      end += length;
    }
    written = written.plus(batch.rowCount(), end);
  }

  private void store() throws IOException {
    State next = written;
    if (open != null && !next.equals(stored)) {
      written = stored; // after a sync has failed, a second one may succeed without the data
      open.channel.force(false);
      save(next);
    }
  }

  private void save(State state) throws IOException {
    stateFiles.decide(state);
    stored = state;
    written = state;
    stateFiles.show(state);
  }

  private void roll() throws IOException {
    if (open == null) {
      return;
    }
    store();
    open.channel.close();
    open = null;
    State finished = stored;
    save(finished); // in case the last save failed half way
    Mending.finishOpenFile(folder, finished);
    save(finished.rolled());
    if (finished.openRows() > 0) {
      keep(finished.openRow());
      retention.apply();
    }
  }

  private void keep(long firstRow) throws IOException {
    folder.convert(firstRow);
    for (Path file : folder.filesAt(firstRow)) {
      retention.add(file);
    }
  }

  private void release() throws IOException {
    try (lock;
        stateFiles) {
      if (open != null) {
        open.channel.close();
      }
    }
  }
}
