package io.arrowflux.file;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.arrowflux.ipc.framing.FileOrder;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A file that is written beside its target, and takes that name once it is whole and on disk. */
final class Replacement {
  final FileChannel channel;
  private final Path target;
  private final Path temporary;
  private volatile @Nullable Replacement reordered;

  Replacement(Path target) throws IOException {
    this.target = target;
    temporary = target.resolveSibling(".arrowflux-" + UUID.randomUUID() + ".part");
    try {
      channel = FileChannel.open(temporary, READ, WRITE, CREATE_NEW);
    } catch (NoSuchFileException e) { // report the target, and not the temporary name
      throw (IOException) new NoSuchFileException(target.toString()).initCause(e);
    } catch (AccessDeniedException e) {
      throw (IOException) new AccessDeniedException(target.toString()).initCause(e);
    }
  }

  /** Called before any data is written, so that a private file is never readable by others. */
  void copyAttributes() throws IOException {
    var view = Files.getFileAttributeView(temporary, PosixFileAttributeView.class);
    if (view == null || !Files.exists(target)) {
      return;
    }
    PosixFileAttributes old = Files.readAttributes(target, PosixFileAttributes.class);
    view.setPermissions(old.permissions());
    try {
      view.setGroup(old.group());
      view.setOwner(old.owner());
    } catch (FileSystemException notPermitted) {
      // Only root may give a file away. Anyone else who may replace it becomes its owner.
    }
  }

  void commit() throws IOException {
    FileOrder order = FileOrder.dictionariesFirst(new ChannelStorage(channel), channel.size());
    if (order == null) {
      publish();
      return;
    }
    var copy = new Replacement(target);
    reordered = copy;
    copy.copyAttributes();
    for (FileOrder.Span span : order.spans()) {
      transfer(span, copy.channel);
    }
    PathSink.writeFully(copy.channel, order.ending().toByteBuffer());
    copy.publish();
    discard();
  }

  void discard() throws IOException {
    try (channel) {
      Replacement copy = reordered;
      if (copy != null) {
        copy.discard();
      }
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  private void transfer(FileOrder.Span span, FileChannel to) throws IOException {
    for (long done = 0; done < span.length(); ) {
      long count = channel.transferTo(span.offset() + done, span.length() - done, to);
      if (count == 0) {
        throw new EOFException(temporary + " shrank while it was copied");
      }
      done += count;
    }
  }

  private void publish() throws IOException {
    channel.force(true);
    channel.close();
    Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
  }
}
