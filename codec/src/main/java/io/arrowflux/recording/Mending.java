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

/** Finishes the open file of a recording, whether its writer has ended well or badly. */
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
   * The state that the open file bears out. A disk that lies about syncing, or a copy of the
   * folder, can lack stored rows. Their positions will be used again, so the name changes.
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
