package io.arrowflux;

import io.arrowflux.error.ArrowException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * The attributes that change whenever a file's content does. Tools such as cp can set the time of
 * the last write, but not that of the last change.
 *
 * @param regular false for a pipe or a device, whose times change as it is read
 */
record FileVersion(Path path, boolean regular, Map<String, Object> attributes) {
  /**
   * @param wasThere whether rows have been read from the file, so that its absence is GONE. A
   *     missing folder is not, since its disk may be mounted later
   */
  static FileVersion of(Path path, boolean wasThere) throws IOException {
    boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    String names =
        unix ? "unix:size,lastModifiedTime,ctime,ino" : "size,lastModifiedTime,creationTime";
    try {
      var attributes = new TreeMap<>(Files.readAttributes(path, names + ",isRegularFile"));
      boolean regular = Boolean.TRUE.equals(attributes.remove("isRegularFile"));
      return new FileVersion(path, regular, attributes);
    } catch (NoSuchFileException missing) {
      if (wasThere && Files.isDirectory(path.toAbsolutePath().resolveSibling("."))) {
        throw ArrowException.Kind.GONE.because("the file has been moved or deleted");
      }
      throw missing;
    }
  }

  /**
   * Fails with GONE unless the path still has this version. A file that was moved or replaced
   * counts as changed, since Java cannot tell whether anyone writes to it at its new place.
   */
  void requireCurrent() throws IOException {
    if (!equals(of(path, true))) {
      throw ArrowException.Kind.GONE.because("the file was changed while it was being read");
    }
  }
}
