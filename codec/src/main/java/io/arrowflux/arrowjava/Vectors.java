package io.arrowflux.arrowjava;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.Field;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

/**
 * One batch in Arrow Java's memory: a root and its dictionaries. Closing this frees both.
 *
 * <pre>{@code
 * try (Vectors vectors = ArrowJava.toVectors(batch, allocator)) {
 *   use(vectors.root(), vectors.dictionaries());
 * }
 * }</pre>
 */
@SuppressWarnings("exports") // as in ArrowJava
public final class Vectors implements AutoCloseable {
  private final ArrowReader reader;
  private final VectorSchemaRoot root;

  private Vectors(ArrowReader reader, VectorSchemaRoot root) {
    this.reader = reader;
    this.root = root;
  }

  /** The encoder trims slices and shares buffers, so Arrow Java's reader makes the only copy. */
  static Vectors copyOf(RecordBatch batch, BufferAllocator allocator) {
    batch.schema().fields().forEach(Gaps::requireNone);
    var reader = new ArrowStreamReader(new BatchChannel(batch), allocator);
    boolean loaded = false;
    Exception refusal;
    try {
      reader.loadNextBatch();
      var vectors = new Vectors(reader, reader.getVectorSchemaRoot());
      loaded = true;
      return vectors;
    } catch (OutOfMemoryException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      refusal = e;
    } finally {
      if (!loaded) {
        close(reader);
      }
    }
    throw blame(batch, allocator, refusal);
  }

  /**
   * Builds the error for a batch that Arrow Java refused. Arrow Java does not name the column, so
   * each column is tried alone.
   */
  private static ArrowException blame(
      RecordBatch batch, BufferAllocator allocator, Exception refusal) {
    List<Field> fields = batch.schema().fields();
    for (int i = 0; fields.size() > 1 && i < fields.size(); i++) {
      copyOf(batch.select(i), allocator).close();
    }
    var fault =
        new ArrowException(
            ArrowException.Kind.UNSUPPORTED,
            "Arrow Java cannot load " + batch.schema() + ": " + refusal,
            refusal);
    return fields.size() == 1 ? fault.inField(fields.get(0).name()) : fault;
  }

  /** The columns. One that is dictionary-encoded is a vector of indices. */
  public VectorSchemaRoot root() {
    return root;
  }

  /** The dictionaries of the root's fields, and of the fields within their values. */
  public DictionaryProvider dictionaries() {
    return reader;
  }

  /** Frees the root and the dictionaries. The allocator stays open. */
  @Override
  public void close() {
    close(reader);
  }

  private static void close(ArrowReader reader) {
    try {
      reader.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
