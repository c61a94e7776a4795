package io.arrowflux.recording;

import io.arrowflux.Position;
import io.arrowflux.file.InputFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SynchronousSink;
import reactor.core.scheduler.Schedulers;

/**
 * Reads one file of a recording, as far as it is stored. It may be finished and renamed meanwhile.
 */
final class FileTail {
  private static final int CHUNK_BYTES = 256 << 10;
  private static final Duration POLLING = Duration.ofMillis(50);

  private final Folder folder;
  private final Position first;
  private final FileChannel channel;
  private long position;
  private long limit;
  private boolean finished;

  private FileTail(Folder folder, Position first) throws IOException {
    this.folder = folder;
    this.first = first;
    channel = open(folder, first);
  }

  /**
   * The bytes of the file that starts at a position. It waits at the stored end of an open file.
   */
  static Flux<ByteBuffer> chunks(Folder folder, Position first) {
    return Flux.using(
            () -> new FileTail(folder, first),
            tail -> Flux.generate(tail::next),
            tail -> InputFiles.close(tail.channel))
        .subscribeOn(Schedulers.boundedElastic())
        .concatMap(
            chunk -> chunk.hasRemaining() ? Mono.just(chunk) : pause().then(Mono.empty()), 0);
  }

  static Mono<Long> pause() {
    return Mono.delay(POLLING, Schedulers.boundedElastic());
  }

  /**
   * Tries the open file's name first, since a file is only ever renamed from that to its finished
   * name.
   */
  private static FileChannel open(Folder folder, Position first) throws IOException {
    try {
      return FileChannel.open(folder.openFile(first.row()));
    } catch (NoSuchFileException finished) {
      return FileChannel.open(folder.finishedFile(first.row()));
    }
  }

  private void next(SynchronousSink<ByteBuffer> sink) {
    try {
      if (position == limit && !finished) {
        State state = folder.state();
        var unused = first.within(state.end().stream(), 0, state.end().row());
        finished = state.openRow() != first.row();
        limit = finished ? channel.size() : state.openBytes();
      }
      ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(CHUNK_BYTES, limit - position));
      if (chunk.hasRemaining() ? channel.read(chunk, position) < 0 : finished) {
        sink.complete();
      } else {
        position += chunk.position();
        sink.next(chunk.flip());
      }
    } catch (ClosedChannelException cancelled) {
      sink.complete();
    } catch (IOException e) {
      sink.error(e);
    }
  }
}
