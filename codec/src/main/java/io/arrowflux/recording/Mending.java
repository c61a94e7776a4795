package io.arrowflux.recording;

import static java.nio.file.StandardOpenOption.WRITE;

import io.arrowflux.ArrowFlux;
import io.arrowflux.Position;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.Framing;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import reactor.core.publisher.Flux;

/** Finishes the open file of a recording, whether its writer closed it or crashed. */
final class Mending {
  private Mending() {}

  /**
   * Cuts off what was never stored, and gives the file its end marker and its name. It may be
   * repeated.
   */
  static void finishOpenFile(Folder folder, State state) throws IOException {
    Path open = folder.openFile(state.openRow());
    if (state.openRows() == 0) {
      Files.deleteIfExists(open);
    } else if (Files.exists(open)) {
      try (FileChannel file = FileChannel.open(open, WRITE)) {
        file.truncate(state.openBytes());
        Folder.writeAt(file, state.openBytes(), Framing.END_MARKER.toByteBuffer());
        file.force(true);
      }
      folder.rename(open, folder.finishedFile(state.openRow()));
    }
  }

  /**
   * The state, corrected to the rows that the open file really has. Rows that count as stored can
   * be missing if a disk lied about syncing, or the folder was copied. Their positions will then be
   * used again, so the recording's name changes.
   */
  static State checked(Folder folder, State state) throws IOException {
    Path open = folder.openFile(state.openRow());
    boolean exists = Files.exists(open);
    if (state.openRows() == 0
        || (exists
            ? Files.size(open) >= state.openBytes()
            : !folder.filesAt(state.openRow()).isEmpty())) {
      return state;
    }
    long rows = 0;
    long bytes = 0;
    if (exists) {
      Flux<Frame> whole = ArrowFlux.frames(open).onErrorComplete(ArrowException.class);
      for (Frame frame : whole.toIterable(1)) {
        if (frame.kind() == Frame.Kind.RECORD_BATCH) {
          rows += frame.rowCount();
          bytes =
              frame.offset()
                  + Framing.PREFIX_BYTES
                  + frame.metadata().remaining()
                  + frame.bodyLength();
        }
      }
    }
    Position source = state.source();
    long lost = state.openRows() - rows;
    return new State(
        new Position(State.newName(), state.openRow() + rows),
        state.openRow(),
        bytes,
        source.isStart() ? source : source.plus(-lost));
  }
}
