package io.arrowflux.recording;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.FileFormat;
import io.arrowflux.Position;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a recording. A finished file is named after its first row. All other names start
 * with an underscore, which pyarrow, Spark and similar tools ignore. Every method blocks.
 *
 * @param format what finished files are turned into, if anything
 */
record Folder(Path path, @Nullable FileFormat format) {
  private static final Pattern FINISHED = Pattern.compile("0\\d{18}\\.\\w+");
  private static final int READS_OF_STATE = 50;

  boolean hasRecording() {
    return Files.exists(stateFile());
  }

  Path stateFile() {
    return path.resolve("_state");
  }

  Path decidedStateFile() {
    return path.resolve("_decided");
  }

  Path schemaFile() {
    return path.resolve("_schema");
  }

  Path lockFile() {
    return path.resolve("_lock");
  }

  Path openFile(long firstRow) {
    return path.resolve(String.format(Locale.ROOT, "_%019d.open", firstRow));
  }

  Path finishedFile(long firstRow) {
    return path.resolve(String.format(Locale.ROOT, "%019d.arrows", firstRow));
  }

  /**
   * The finished files that start at a row: an Arrow stream, one in another format, or for a moment
   * both.
   */
  List<Path> filesAt(long firstRow) {
    return Stream.concat(
            Stream.of(finishedFile(firstRow)), Stream.ofNullable(convertedFile(firstRow)))
        .filter(Files::exists)
        .toList();
  }

  @Nullable Path convertedFile(long firstRow) {
    return format == null
        ? null
        : path.resolve(String.format(Locale.ROOT, "%019d.%s", firstRow, format.ending()));
  }

  /**
   * Turns a finished Arrow stream into the other format. A crash leaves the stream, so this may be
   * repeated.
   */
  void convert(long firstRow) throws IOException {
    Path target = convertedFile(firstRow);
    Path stream = finishedFile(firstRow);
    if (format != null && target != null && Files.exists(stream)) {
      Path temporary = path.resolve("_new");
      try (FileChannel file = FileChannel.open(temporary, CREATE, WRITE, TRUNCATE_EXISTING)) {
        for (ByteBuffer chunk : ArrowFlux.read(stream, format::encode).toIterable(1)) {
          writeAt(file, file.size(), chunk);
        }
        file.force(true);
      }
      rename(temporary, target);
      Files.delete(stream);
    }
  }

  /** The first row of each finished file, in order. */
  List<Long> finishedRows() throws IOException {
    try (Stream<Path> files = Files.list(path)) {
      return files
          .map(file -> String.valueOf(file.getFileName()))
          .filter(FINISHED.asMatchPredicate())
          .map(name -> Long.parseLong(name.substring(0, name.indexOf('.'))))
          .distinct()
          .sorted()
          .toList();
    }
  }

  State state() throws IOException {
    if (Files.isDirectory(path) && !hasRecording()) {
      throw new FileSystemException(
          path.toString(), null, "Is a directory, and holds no recording");
    }
    for (int read = 0; read < READS_OF_STATE; read++) {
      try (InputStream file =
          Files.newInputStream(stateFile())) { // unlike a channel, not closed by an interrupt
        State state = State.parse(file.readNBytes(State.BYTES));
        if (state != null) {
          return state;
        }
      }
      LockSupport.parkNanos(1_000_000); // the writer may be in the middle of a write
    }
    throw ArrowException.Kind.MALFORMED.because(
        "the recording's file _state is damaged, or of a later version");
  }

  /** The schema, as a stream with no batches. */
  byte[] schemaStream() throws IOException {
    try (InputStream file = Files.newInputStream(schemaFile())) {
      return file.readAllBytes();
    }
  }

  /**
   * Starts a recording. The state file is written last, so a crash leaves either a complete
   * recording or none.
   */
  void create(Schema schema) throws IOException {
    if (!finishedRows().isEmpty()) {
      throw new FileSystemException(
          path.toString(), null, "Holds a recording's files, but not its file _state");
    }
    put(
        schemaFile(),
        ByteBuffer.wrap(ArrowMessages.encodeStream(schema, List.of(), EncodeOptions.defaults())));
    put(stateFile(), new State(new Position(State.newName(), 0), 0, 0, Position.START).toBytes());
  }

  /** Renames a file, and returns when a power cut can no longer undo that. */
  void rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    syncNames();
  }

  /**
   * Syncs the folder, so that changes to its file names are on disk. Windows cannot open a folder,
   * and needs no such step.
   */
  void syncNames() throws IOException {
    if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel names = FileChannel.open(path)) {
        names.force(true);
      }
    }
  }

  static void writeAt(FileChannel file, long position, ByteBuffer bytes) throws IOException {
    for (long at = position; bytes.hasRemaining(); ) {
      at += file.write(bytes, at);
    }
  }

  /** Replaces a small file atomically. */
  void put(Path target, ByteBuffer bytes) throws IOException {
    Path temporary = path.resolve("_new");
    try (FileChannel file = FileChannel.open(temporary, CREATE, WRITE, TRUNCATE_EXISTING)) {
      writeAt(file, 0, bytes);
      file.force(true);
    }
    rename(temporary, target);
  }
}
