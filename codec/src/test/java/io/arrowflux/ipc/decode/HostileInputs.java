package io.arrowflux.ipc.decode;

import com.github.luben.zstd.Zstd;
import io.arrowflux.handmade.RawBatch;
import io.arrowflux.handmade.RawSchema;
import io.arrowflux.handmade.RawStream;
import io.arrowflux.handmade.Wire;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.Type;

/** Inputs that try to exhaust a heap of 64 MiB, where metadata may have 4 MiB and a body 16. */
final class HostileInputs {
  private static final int NEARLY_A_BODY = 15 << 20;
  private static final int NEARLY_METADATA = 3_800_000;

  /** {@code endless} is repeated for ever after {@code start}, unless it is empty. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Input(String name, String expected, byte[] start, byte[] endless) {}

  private final List<Input> inputs = new ArrayList<>();

  private HostileInputs() {}

  static List<Input> all() {
    var hostile = new HostileInputs();
    hostile.announcedSizes();
    hostile.schemas(false);
    hostile.schemas(true);
    hostile.dictionaries();
    hostile.buffers();
    hostile.files();
    return hostile.inputs;
  }

  static RawStream columnsSharingOneBuffer(int columns, int bytes) {
    RawBatch batch = RawBatch.of(bytes / Long.BYTES, new byte[bytes]);
    batch.nodes.addAll(Collections.nCopies(columns - 1, batch.nodes.get(0)));
    batch.spans =
        spans -> Collections.nCopies(columns, spans).stream().flatMap(List::stream).toList();
    return new RawStream(Schema.of(Collections.nCopies(columns, Streams.NUMBERS.field(0))), batch);
  }

  private void announcedSizes() {
    add("huge metadata", "maxMetadataBytes", Wire.ints(-1, Integer.MAX_VALUE));
    add("huge metadata, old framing", "maxMetadataBytes", Wire.ints(60 << 20, 16));
    add("negative metadata", "malformed", Wire.ints(-1, Integer.MIN_VALUE));
    for (long size : new long[] {1L << 30, (1L << 32) + 8, Long.MAX_VALUE, Long.MIN_VALUE}) {
      String expected = size < 0 ? "malformed" : "limit exceeded";
      add("body of " + size, expected, numbers(batch -> batch.announcedBodyLength = size));
      add(
          "rows of " + size,
          size == 1L << 30 ? "malformed" : expected,
          numbers(
              batch -> {
                batch.rows = size;
                batch.nodes.set(0, new RawBatch.Node(size, 0));
              }));
      for (byte codec : List.of(CompressionType.LZ4_FRAME, CompressionType.ZSTD)) {
        add(
            "codec " + codec + " announcing " + size,
            expected,
            numbers(
                batch -> {
                  batch.codec = codec;
                  batch.buffers.set(1, Wire.longs(size, 0));
                }));
      }
    }
    RawStream bombs = columnsSharingOneBuffer(4, NEARLY_A_BODY);
    bombs.lastBatch().compress(CompressionType.ZSTD, Zstd::compress);
    add("buffers that each decompress to nearly the limit", "maxBodyBytes", bombs.bytes());
  }

  private void schemas(boolean inFooter) {
    addSchema("10,000 levels", "maxNestingDepth", inFooter, raw -> tower(raw, 10_000, 1));
    addSchema("2^60 shared fields", "shared references", inFooter, raw -> tower(raw, 60, 2));
    addSchema(
        "a shared long name",
        "limit exceeded",
        inFooter,
        raw -> RawSchema.times(100_000, raw.struct("n".repeat(1 << 20))));
    addSchema(
        "shared metadata",
        "limit exceeded",
        inFooter,
        raw -> {
          raw.metadata = raw.vector(RawSchema.times(100_000, raw.pair("k", "v".repeat(1 << 20))));
          return new int[0];
        });
    addSchema(
        "all the fields that sharing allows",
        "maxMetadataBytes",
        inFooter,
        raw -> {
          raw.builder.createByteVector(new byte[NEARLY_METADATA - 900_000]);
          return RawSchema.times(225_000, raw.field("a", Type.Int, raw.table(8)));
        });
    addSchema(
        "as many dictionaries as fit",
        "maxMetadataBytes",
        inFooter,
        raw -> IntStream.range(0, NEARLY_METADATA / 40).map(raw::dictionary).toArray());
    addSchema(
        "a huge type in an error",
        "a key and a value",
        inFooter,
        raw -> {
          int entries = raw.struct("e", raw.struct("\1".repeat(NEARLY_METADATA)));
          return new int[] {raw.field("m", Type.Map, 0, entries)};
        });
  }

  private void dictionaries() {
    byte[] schema = Words.stream().schemaMessage().framed();
    byte[] batch = Words.batch(0).framed();
    for (int size : new int[] {100, 100_000, 3_300_000, 5 << 20, 8_000_000, NEARLY_A_BODY}) {
      byte[] delta = Words.delta("w".repeat(size)).framed();
      addEndless("deltas of " + size, "maxDictionaryBytes", schema, Streams.concat(delta, batch));
    }
    byte[] small = Streams.concat(Words.delta("w".repeat(1 << 20)).framed(), batch);
    byte[] nearlyFull = Streams.concat(Collections.nCopies(15, small).toArray(byte[][]::new));
    addEndless(
        "a large delta for a nearly full dictionary",
        "maxDictionaryBytes",
        Streams.concat(schema, nearlyFull),
        Words.delta("w".repeat(NEARLY_A_BODY)).framed());
    RawBatch packed = Words.delta("w".repeat(1 << 20));
    packed.compress(CompressionType.ZSTD, Zstd::compress);
    addEndless("compressed deltas", "maxDictionaryBytes", schema, packed.framed());
    addEndless("empty deltas", "maxDictionaryBytes", schema, Words.delta().framed());
    byte[] nested = new RawStream(Words.NESTED).schemaMessage().framed();
    addEndless(
        "deltas that wait for an inner dictionary",
        "maxDictionaryBytes",
        nested,
        Words.outer(true).framed());
    addEndless(
        "an inner dictionary replaced before each delta",
        "maxDictionaryBytes",
        nested,
        Streams.concat(
            Words.dictionary("w".repeat(10_000)).framed(), Words.outer(true, 0).framed()));
    addEndless(
        "an inner dictionary that grows, and is then replaced",
        "maxDictionaryBytes",
        nested,
        Streams.concat(
            Words.dictionary("a").framed(), Words.outer(true, 0).framed(),
            Words.delta("w".repeat(1 << 20)).framed(), Words.outer(true, 1).framed()));
    RawBatch many =
        Words.dictionary(
            IntStream.range(0, 700_000)
                .mapToObj(i -> Integer.toString(i, 36))
                .toArray(String[]::new));
    add(
        "many inner values to merge",
        "maxDictionaryBytes",
        new RawStream(
                Words.NESTED,
                many,
                Words.outer(true, 0),
                Words.dictionary("x"),
                Words.outer(true, 0))
            .bytes());

    RawStream shared = columnsSharingOneBuffer(4, 1 << 20);
    addEndless(
        "deltas whose buffers overlap",
        "maxDictionaryBytes",
        asDictionaryOfStructs(shared).schemaMessage().framed(),
        shared.lastBatch().framed());
  }

  /** The stream's one batch becomes a delta of structs, which the result holds twice. */
  static RawStream asDictionaryOfStructs(RawStream raw) {
    RawBatch structs = raw.lastBatch().asDictionary(0, true);
    structs.nodes.add(structs.nodes.get(0));
    UnaryOperator<List<RawBatch.Span>> children = structs.spans;
    structs.spans =
        spans -> Stream.concat(Stream.of(spans.get(0)), children.apply(spans).stream()).toList();
    var type =
        new DataType.Dictionary(DataType.INT8, new DataType.Struct(raw.schema.fields()), false, 0);
    return new RawStream(Schema.of(Field.nullable("d", type)), structs, structs);
  }

  private void buffers() {
    add(
        "10,000 columns in one buffer",
        "overlap",
        columnsSharingOneBuffer(10_000, 4 << 20).bytes());
    RawStream swapped = columnsSharingOneBuffer(4, NEARLY_A_BODY);
    swapped.bigEndian = true;
    add("big-endian columns in one buffer", "maxBodyBytes", swapped.bytes());

    RawBatch views = RawBatch.of(0, new byte[0]);
    int count = NEARLY_METADATA / 16;
    views.variadicCounts.add((long) count);
    views.codec = CompressionType.LZ4_FRAME;
    views.buffers.addAll(Collections.nCopies(count, Wire.longs(1, 0, 0, 0, 0, 0, 0)));
    add(
        "as many compressed buffers as fit",
        "field \"v\"",
        new RawStream(Schema.of(Field.nullable("v", DataType.BINARY_VIEW)), views).bytes());
  }

  private void files() {
    byte[] magic = Wire.text("ARROW1\0\0");
    byte[] start = Streams.concat(magic, Words.stream().schemaMessage().framed());
    addEndless("a file with no end", "maxBodyBytes", magic, Wire.text("x"));
    addEndless(
        "a file whose dictionary never comes", "maxBodyBytes", start, Words.batch().framed());
    byte[] large = Words.batch(new int[NEARLY_A_BODY / 4]).framed();
    addEndless(
        "a file that waits, then has no end",
        "maxBodyBytes",
        Streams.concat(start, large),
        Wire.text("x"));
    add(
        "a huge footer",
        "footer",
        Streams.concat(magic, Wire.ints(8, Integer.MAX_VALUE), Wire.text("ARROW1")));
  }

  private static int[] tower(RawSchema raw, int levels, int width) {
    int field = raw.struct("s");
    for (int level = 1; level < levels; level++) {
      field = raw.struct("s", RawSchema.times(width, field));
    }
    return new int[] {field};
  }

  private static byte[] numbers(Consumer<RawBatch> damage) {
    RawBatch batch = RawBatch.of(1, Wire.longs(1));
    damage.accept(batch);
    return new RawStream(Streams.NUMBERS, batch).bytes();
  }

  private void addSchema(
      String name, String expected, boolean inFooter, Function<RawSchema, int[]> fields) {
    var raw = new RawSchema();
    int[] made = fields.apply(raw);
    add(
        name + (inFooter ? ", in a footer" : ""),
        expected,
        inFooter ? raw.file(made) : raw.stream(made));
  }

  private void add(String name, String expected, byte[] bytes) {
    addEndless(name, expected, bytes, new byte[0]);
  }

  private void addEndless(String name, String expected, byte[] start, byte[] endless) {
    inputs.add(new Input(name, expected, start, endless));
  }
}
