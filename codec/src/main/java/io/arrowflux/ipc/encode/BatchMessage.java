package io.arrowflux.ipc.encode;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.compression.Codec;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.BatchHeader;
import io.arrowflux.ipc.framing.OutgoingMessage;
import io.arrowflux.layout.BufferSink;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Packing;
import io.arrowflux.schema.Metadata;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A record or dictionary batch on its way out: its columns' nodes and buffers. */
final class BatchMessage implements BufferSink {
  private final int rows;
  private final Metadata metadata;
  private final BatchHeader.@Nullable ForDictionary dictionary;
  private final DictionaryScope scope;

  /** Each node's length and null count. */
  private int[] nodes;

  private int nodeCount;
  private Bytes[] buffers;
  private int bufferCount;
  private @Nullable List<Integer> variadicCounts;
  private int dictionariesMet;

  BatchMessage(RecordBatch batch, DictionaryScope scope) {
    this(batch.rowCount(), batch.schema().fields().size(), batch.metadata(), null, scope);

    for (int i = 0, count = batch.schema().fields().size(); i < count; i++) {
      Layouts.of(batch, i).write(this);
    }
  }

  BatchMessage(Layout values, BatchHeader.ForDictionary dictionary, DictionaryScope scope) {
    this(values.length, 1, Metadata.EMPTY, dictionary, scope);
    values.write(this);
  }

  private BatchMessage(
      int rows,
      int columns,
      Metadata metadata,
      BatchHeader.@Nullable ForDictionary dictionary,
      DictionaryScope scope) {
    this.rows = rows;
    this.metadata = metadata;
    this.dictionary = dictionary;
    this.scope = scope;
    nodes = new int[2 * columns];
    buffers = new Bytes[3 * columns];
  }

  @Override
  public void node(int length, int nullCount) {
    if (2 * nodeCount == nodes.length) {
      nodes = Arrays.copyOf(nodes, 2 * nodes.length);
    }
    nodes[2 * nodeCount] = length;
    nodes[2 * nodeCount++ + 1] = nullCount;
  }

  @Override
  public void buffer(Bytes bytes) {
    if (bufferCount == buffers.length) {
      buffers = Arrays.copyOf(buffers, 2 * bufferCount);
    }
    buffers[bufferCount++] = bytes;
  }

  @Override
  public void variadicCount(int count) {
    if (variadicCounts == null) {
      variadicCounts = new ArrayList<>();
    }
    variadicCounts.add(count);
  }

  @Override
  public Layout dictionary(DictionaryLayout column) {
    return scope.add(dictionariesMet++, column);
  }

  boolean isDictionary() {
    return dictionary != null;
  }

  /** Adds a job for each buffer, which replaces it by its stored form. Returns their bytes. */
  long planCompression(UnaryOperator<Bytes> compress, List<Runnable> jobs) {
    long total = 0;
    for (int index : largestFirst()) {
      total += buffers[index].length();
      jobs.add(() -> buffers[index] = compress.apply(buffers[index]));
    }
    return total;
  }

  /** Orders the buffers largest first, so that threads that share the jobs finish together. */
  private List<Integer> largestFirst() {
    return IntStream.range(0, bufferCount)
        .filter(index -> buffers[index].length() > 0)
        .boxed()
        .sorted(Comparator.comparingInt(index -> -buffers[index].length()))
        .toList();
  }

  BatchHeader.Shape shape(@Nullable Codec codec) {
    return new BatchHeader.Shape(
        nodeCount,
        bufferCount,
        variadicCounts == null ? List.of() : variadicCounts,
        codec,
        dictionary,
        metadata);
  }

  /** The message, to be written at a position of the output. */
  OutgoingMessage finish(long position, BatchHeader header, int alignment) {
    long bodyLength = 0;
    for (int i = 0; i < bufferCount; i++) {
      bodyLength += Bytes.padded(buffers[i].length(), alignment);
    }
    boolean inOnePiece = bodyLength < Packing.SMALL_BYTES;
    byte[] framed = header.newCopy(inOnePiece ? (int) bodyLength : 0);
    header.setLengths(framed, rows, bodyLength);
    for (int i = 0; i < nodeCount; i++) {
      header.setNode(framed, i, nodes[2 * i], nodes[2 * i + 1]);
    }
    long offset = 0;
    for (int i = 0; i < bufferCount; i++) {
      Bytes buffer = buffers[i];
      header.setBuffer(framed, i, offset, buffer.length());
      if (inOnePiece && buffer.length() > 0) {
        buffer.copyTo(0, framed, header.length() + (int) offset, buffer.length());
      }
      offset += Bytes.padded(buffer.length(), alignment);
    }
    return new OutgoingMessage(
        isDictionary() ? Frame.Kind.DICTIONARY_BATCH : Frame.Kind.RECORD_BATCH,
        position,
        Bytes.of(framed),
        header.length(),
        inOnePiece ? List.of() : bodyParts(alignment),
        bodyLength,
        dictionary);
  }

  /** Buffers that already lie as the body needs them, packed or decoded, are added as one. */
  private List<OutgoingMessage.Part> bodyParts(int alignment) {
    List<OutgoingMessage.Part> out = new ArrayList<>();
    Bytes run = Bytes.EMPTY;
    int runLength = 0;
    for (int i = 0; i < bufferCount; i++) {
      Bytes buffer = buffers[i];
      if (buffer.length() == 0) {
        continue;
      }
      int padding = -runLength & (alignment - 1);
      if (run.isFollowedBy(runLength, padding, buffer)) {
        runLength += padding + buffer.length();
      } else {
        addPadded(out, run, runLength, alignment);
        run = buffer;
        runLength = buffer.length();
      }
    }
    addPadded(out, run, runLength, alignment);
    return out;
  }

  private static void addPadded(
      List<OutgoingMessage.Part> out, Bytes run, int length, int alignment) {
    if (length > 0) {
      out.add(new OutgoingMessage.Part(run.extendedTo(length), -length & (alignment - 1)));
    }
  }
}
