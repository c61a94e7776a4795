package io.arrowflux.flux;

import io.arrowflux.ipc.format.Framing;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Follows the last whole message of a failed stream with the marker that makes every reader fail.
 */
final class FailureMarking<I> implements Stage<I, ByteBuffer> {
  private enum State {
    NOTHING_SENT,
    SENDING,
    MARKED
  }

  private final Stage<I, ByteBuffer> stage;
  private State state = State.NOTHING_SENT;
  private boolean inputFailed;
  private @Nullable RuntimeException ownFailure;

  FailureMarking(Stage<I, ByteBuffer> stage) {
    this.stage = stage;
  }

  @Override
  public void accept(I input) {
    stage.accept(input);
  }

  @Override
  public void finish() {
    try {
      stage.finish();
    } catch (RuntimeException e) {
      ownFailure = e;
    }
  }

  @Override
  public void fail() {
    inputFailed = true;
    stage.fail();
  }

  @Override
  public @Nullable ByteBuffer poll(boolean wanted) {
    ByteBuffer chunk = null;
    try {
      chunk = ownFailure == null && state != State.MARKED ? stage.poll(wanted) : null;
    } catch (RuntimeException e) {
      ownFailure = e;
    }
    if (chunk != null) {
      state = State.SENDING;
      return chunk;
    } else if (state == State.SENDING && (ownFailure != null || (inputFailed && !stage.isBusy()))) {
      state = State.MARKED;
      return Framing.FAILURE_MARKER.toByteBuffer();
    } else if (ownFailure != null) {
      throw ownFailure;
    }
    return null;
  }

  @Override
  public boolean isBusy() {
    return stage.isBusy();
  }

  @Override
  public boolean hasRoom(boolean wanted) {
    return stage.hasRoom(wanted);
  }

  @Override
  public void close() {
    stage.close();
  }
}
