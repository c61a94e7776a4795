package io.arrowflux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The attributes that change whenever a file's content does. Tools such as cp can set the time of
 * the last write, but not that of the last change.
 */
record FileVersion(Path path, Map<String, Object> attributes) {
  static FileVersion of(Path path) throws IOException {
    boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    String names =
        unix ? "unix:size,lastModifiedTime,ctime,ino" : "size,lastModifiedTime,creationTime";
    return new FileVersion(path, new TreeMap<>(Files.readAttributes(path, names)));
  }

  /**
   * Whether this very file has been changed. One that was moved, deleted or replaced has not, and
   * whoever has it open still reads the old content.
   */
  boolean isChangedInPlace() throws IOException {
    try {
      Map<String, Object> now = of(path).attributes;
      String identity = now.containsKey("ino") ? "ino" : "creationTime";
      return Objects.equals(now.get(identity), attributes.get(identity)) && !now.equals(attributes);
    } catch (NoSuchFileException moved) {
      return false;
    }
  }
}
