package io.arrowflux.recording;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Saves a recording's state in two steps. A reader can see a write before it is on disk, so the
 * state is first synced to a file that only writers read.
 */
final class StateFiles implements Closeable {
  private final FileChannel decided;
  private final FileChannel shown;

  StateFiles(Folder folder, State latest) throws IOException {
    shown = FileChannel.open(folder.stateFile(), WRITE);
    try {
      folder.put(folder.decidedStateFile(), latest.toBytes());
      decided = FileChannel.open(folder.decidedStateFile(), WRITE);
    } catch (IOException | RuntimeException e) {
      shown.close();
      throw e;
    }
  }

  /** The state that a new writer goes on from. No reader has seen a later one. */
  static State latest(Folder folder) throws IOException {
    State shown = folder.state();
    Path file = folder.decidedStateFile();
    State decided = Files.exists(file) ? State.parse(Files.readAllBytes(file)) : null;
    return decided != null
            && decided.end().stream().equals(shown.end().stream())
            && decided.end().row() > shown.end().row()
        ? decided
        : shown;
  }

  void decide(State state) throws IOException {
    write(decided, state);
  }

  void show(State state) throws IOException {
    write(shown, state);
  }

  @Override
  public void close() throws IOException {
    try (decided) {
      shown.close();
    }
  }

  private static void write(FileChannel file, State state) throws IOException {
    Folder.writeAt(file, 0, state.toBytes());
    file.force(false);
  }
}
