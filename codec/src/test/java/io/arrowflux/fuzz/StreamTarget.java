package io.arrowflux.fuzz;

import com.github.luben.zstd.Zstd;
import io.arrowflux.ArrowDecoder;
import io.arrowflux.ArrowMessages;
import io.arrowflux.column.Column;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.ListColumn;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.column.RunEndColumn;
import io.arrowflux.column.StructColumn;
import io.arrowflux.column.UnionColumn;
import io.arrowflux.handmade.FileLayout;
import io.arrowflux.handmade.Lz4Frames;
import io.arrowflux.handmade.RawStream;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.ipc.decode.Decoder;
import io.arrowflux.ipc.decode.Event;
import io.arrowflux.ipc.framing.FileMessages;
import io.arrowflux.ipc.framing.MemoryAccount;
import io.arrowflux.ipc.framing.Message;
import io.arrowflux.ipc.framing.MessageSource;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.RandomTypes;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeds;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.CompressionType;

/**
 * Decodes any bytes, reads every value, and encodes the batches again. What the encoder then writes
 * must decode to the same values. The first byte chooses the options.
 */
public final class StreamTarget {
  private static final int STRICT = 1;
  private static final int ZERO_COPY = 2;
  private static final int SMALL_CHUNKS = 4;
  private static final int BY_FOOTER = 8;
  private static final int WRITE_FILE = 16;
  private static final int WRITE_DELTAS = 32;

  /** Nulls, runs and overlapping lists let a few bytes stand for billions of values. */
  private static final int MOST_VALUES = 20_000;

  private static final DecodeOptions LIMITS =
      DecodeOptions.defaults()
          .withMaxMetadataBytes(1 << 20)
          .withMaxBodyBytes(1 << 20)
          .withMaxDictionaryBytes(1 << 16);

  private final int flags;
  private final List<RecordBatch> batches = new ArrayList<>();
  private int valuesLeft = MOST_VALUES;

  private StreamTarget(int flags) {
    this.flags = flags;
  }

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length > 0) {
      new StreamTarget(input[0]).run(Bytes.of(input, 1, input.length - 1));
    }
  }

  /** Writes the seeds into the given directory. */
  public static void main(String[] arguments) throws IOException {
    Seeds.write(seeds(), arguments[0]);
  }

  static List<byte[]> seeds() {
    List<Schema> schemas = new ArrayList<>();
    RandomTypes.everyKind().forEach(type -> schemas.add(Schema.of(Field.nullable("c", type))));
    for (DataType inner : RandomTypes.around(DataType.UTF8_VIEW)) {
      DataType values = DataType.structOf(Field.nullable("v", inner));
      schemas.add(Schema.of(Field.nullable("d", DataType.dictionaryOf(DataType.INT16, values))));
    }
    List<byte[]> seeds = new ArrayList<>();
    var random = new Random(1);
    for (Schema schema : schemas) {
      Sample sample = Sample.of(random.nextLong(), schema, 3, 5);
      byte[] stream = sample.encode(EncodeOptions.defaults().withAlignment(8));
      for (byte[] input : List.of(stream, variant(RawStream.of(stream), random))) {
        seeds.add(Streams.concat(new byte[] {(byte) random.nextInt()}, input));
      }
    }
    return seeds;
  }

  private static byte[] variant(RawStream raw, Random random) {
    switch (random.nextInt(6)) {
      case 0 -> raw.toBigEndian();
      case 1 -> raw.toV4().legacyFraming = true;
      case 2 -> raw.batches.forEach(b -> b.compress(CompressionType.ZSTD, Zstd::compress));
      case 3 ->
          raw.batches.forEach(b -> b.compress(CompressionType.LZ4_FRAME, Lz4Frames.LINKED::frame));
      default -> {
        raw.batches.forEach(batch -> batch.delta = true);
        return Sample.pick(random, List.of(FileLayout.values())).file(raw);
      }
    }
    raw.batches.forEach(batch -> batch.delta = random.nextBoolean());
    return raw.bytes();
  }

  private void run(Bytes input) {
    DecodeOptions options = LIMITS.withStrict(has(STRICT)).withZeroCopy(has(ZERO_COPY));
    Refusals.allow(() -> decode(input, options));
    List<List<Object>> values = read(batches);
    if (batches.isEmpty() || valuesLeft < 0) {
      return;
    }
    EncodeOptions encoding =
        EncodeOptions.defaults()
            .withFormat(has(WRITE_FILE) ? Format.FILE : Format.STREAM)
            .withDictionaryDeltas(has(WRITE_DELTAS));
    var encoded = new AtomicReference<byte[]>();
    if (Refusals.allow(
        () ->
            encoded.set(ArrowMessages.encodeStream(batches.get(0).schema(), batches, encoding)))) {
      valuesLeft = MOST_VALUES;
      if (!values.equals(read(ArrowMessages.decodeStream(ByteBuffer.wrap(encoded.get()))))) {
        throw new AssertionError("the values changed when they were encoded again");
      }
    }
  }

  /** On this thread, so that coverage belongs to this input. */
  private void decode(Bytes input, DecodeOptions options) {
    FileMessages file =
        has(BY_FOOTER)
            ? FileMessages.open(
                (at, count) -> input.slice((int) at, count), input.length(), options)
            : null;
    if (file != null) {
      var decoder =
          new Decoder(new Listed(file), Decoder.Mode.ONE_SCHEMA, options, MemoryAccount.UNLIMITED);
      for (Event event = decoder.nextHere(); event != Event.Pause.END; event = decoder.nextHere()) {
        if (event instanceof Event.Rows rows) {
          batches.add(rows.batch());
        }
      }
      return;
    }
    ArrowDecoder decoder = ArrowDecoder.create(options);
    int step = has(SMALL_CHUNKS) ? 13 : input.length();
    for (int at = 0; at < input.length(); at += step) {
      decoder.decode(
          input.slice(at, Math.min(step, input.length() - at)).toByteBuffer(), batches::add);
    }
    decoder.finish(batches::add);
  }

  private record Listed(FileMessages file) implements MessageSource {
    @Override
    public Message poll() {
      Message message = file.next();
      if (message != null && message.paddingBytes() < 0) {
        throw new AssertionError("negative padding");
      }
      return message;
    }

    @Override
    public boolean hasEnded() {
      return true;
    }

    @Override
    public long partialBytes() {
      return 0;
    }
  }

  private List<List<Object>> read(List<RecordBatch> decoded) {
    return decoded.stream()
        .flatMap(batch -> batch.columns().stream())
        .map(column -> read(column, 0, column.length()))
        .toList();
  }

  private List<Object> read(Column column, int from, int count) {
    List<Object> values = new ArrayList<>();
    for (int row = from; row < from + count && valuesLeft-- > 0; row++) {
      values.add(read(column, row));
    }
    return values;
  }

  private Object read(Column column, int row) {
    if (column.isNull(row)) {
      return null;
    }
    Object parts = readParts(column, row);
    var natural = new AtomicReference<Object>();
    if (valuesLeft > 0) {
      Refusals.allow(() -> natural.set(column.get(row)));
    }
    return parts == null ? Plain.of(natural.get()) : parts;
  }

  /** Null for a flat column. */
  private Object readParts(Column column, int row) {
    if (column instanceof DictionaryColumn encoded) {
      return read(encoded.dictionary(), encoded.indices().getInt(row), 1);
    } else if (column instanceof RunEndColumn runs) {
      return read(runs.values(), runs.runOf(row), 1);
    } else if (column instanceof UnionColumn union) {
      return read(union.child(union.childIndex(row)), union.childRow(row), 1);
    } else if (column instanceof ListColumn list) {
      return read(list.elements(), list.start(row), list.size(row));
    } else if (column instanceof StructColumn struct) {
      return IntStream.range(0, struct.type().children().size())
          .mapToObj(child -> read(struct.child(child), row, 1))
          .toList();
    }
    return null;
  }

  private boolean has(int flag) {
    return (flags & flag) != 0;
  }
}
