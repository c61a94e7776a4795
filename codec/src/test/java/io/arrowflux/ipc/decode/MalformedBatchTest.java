package io.arrowflux.ipc.decode;

import static io.arrowflux.error.ArrowException.Kind.LIMIT_EXCEEDED;
import static io.arrowflux.error.ArrowException.Kind.MALFORMED;
import static io.arrowflux.error.ArrowException.Kind.UNSUPPORTED;

import com.google.flatbuffers.FlatBufferBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.UnionColumn;
import io.arrowflux.error.ArrowException;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.handmade.RawBatch;
import io.arrowflux.handmade.RawMessage;
import io.arrowflux.handmade.RawStream;
import io.arrowflux.handmade.Wire;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.testing.Streams;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** In each stream a sound batch comes first, and then the same batch with one thing wrong. */
class MalformedBatchTest {
  private static final Field ITEM = Field.nullable("item", DataType.INT32);
  private static final Column NUMBERS = Column.of(DataType.INT32, 1, null, 3);
  private static final Column TEXT = Column.of(DataType.UTF8, "ab", "c", "d");
  private static final Column LARGE_TEXT = Column.of(DataType.LARGE_UTF8, "ab");
  private static final Column VIEWS = Column.of(DataType.UTF8_VIEW, "thirteen long");
  private static final Column LISTS = Column.of(DataType.listOf(DataType.UTF8), List.of("a", "b"));
  private static final Column LIST_VIEWS =
      Column.of(new DataType.ListView(ITEM, false), List.of(1, 2));
  private static final Column PAIRS = Column.of(new DataType.FixedSizeList(ITEM, 2), List.of(1, 2));
  private static final Column STRUCTS = Column.of(DataType.structOf(ITEM), List.of(1), List.of(2));
  private static final Column RUNS =
      Column.of(DataType.runsOf(DataType.INT32, DataType.UTF8), "a", "a", "b");
  private static final Column WORDS =
      Column.of(DataType.dictionaryOf(DataType.INT32, DataType.UTF8), "a");
  private static final Column UNIONS =
      Column.of(
          new DataType.Union(true, List.of(ITEM)),
          new UnionColumn.Variant(0, 1),
          new UnionColumn.Variant(0, 2));

  static Stream<Arguments> faultsInAField() {
    return Stream.of(
        fault(NUMBERS, buffer(1, new byte[11]), "c", "needs 12 bytes"),
        fault(NUMBERS, buffer(0, new byte[0]), "c", "validity"),
        fault(NUMBERS, node(0, 3, 4), "c", "null count is 4"),
        fault(NUMBERS, node(0, 3, -2), "c", "null count is -2"),
        fault(NUMBERS, node(0, 2, 1), "c", "3 rows"),
        fault(NUMBERS, span(-8, 12), "c", "outside the body"),
        fault(NUMBERS, span(0, -1), "c", "outside the body"),
        fault(NUMBERS, span(16, 12), "c", "outside the body"),
        fault(NUMBERS, span(1L << 32, 12), "c", "outside the body"),
        fault(NUMBERS, span(8, Long.MAX_VALUE), "c", "outside the body"),
        fault(NUMBERS, span(Long.MAX_VALUE, 12), "c", "outside the body"),
        fault(TEXT, buffer(1, Wire.ints(0, 3, 2, 4)), "c", "offsets"),
        fault(TEXT, buffer(1, Wire.ints(-1, 2, 3, 4)), "c", "offsets"),
        fault(TEXT, buffer(1, Wire.ints(0, 2, 3, 5)), "c", "offsets"),
        fault(
            TEXT, buffer(1, Wire.ints(0, Integer.MAX_VALUE, Integer.MIN_VALUE, 4)), "c", "offsets"),
        fault(TEXT, buffer(1, Wire.ints(0, 2, 3)), "c", "offsets"),
        fault(LARGE_TEXT, buffer(1, Wire.longs(0, (1L << 32) + 2)), "c", "offsets"),
        fault(VIEWS, buffer(1, Wire.ints(14, 0, 0, 0)), "c", "view"),
        fault(VIEWS, buffer(1, Wire.ints(-1, 0, 0, 0)), "c", "view"),
        fault(VIEWS, buffer(1, Wire.ints(13, 0, 1, 0)), "c", "view"),
        fault(VIEWS, buffer(1, Wire.ints(13, 0, 0, Integer.MAX_VALUE)), "c", "view"),
        fault(LISTS, buffer(1, Wire.ints(0, 3)), "c", "offsets"),
        fault(LISTS, buffer(3, Wire.ints(0, 2, 1)), "c.item", "offsets"),
        fault(LISTS, node(1, -1, 0), "c.item", "-1"),
        fault(LIST_VIEWS, buffer(1, Wire.ints(1)), "c", "outside"),
        fault(LIST_VIEWS, buffer(2, Wire.ints(-1)), "c", "outside"),
        fault(PAIRS, node(1, 1, 0), "c.item", "expected 2 values"),
        fault(STRUCTS, node(1, 1, 0), "c.item", "expected 2 values"),
        fault(RUNS, buffer(1, Wire.ints(3, 3)), "c", "run ends"),
        fault(RUNS, buffer(1, Wire.ints(0, 3)), "c", "run ends"),
        fault(RUNS, buffer(1, Wire.ints(1, 2)), "c", "run ends"),
        fault(WORDS, buffer(1, Wire.ints(1)), "c", "index 1"),
        fault(WORDS, buffer(1, Wire.ints(-1)), "c", "index -1"),
        fault(UNIONS, buffer(0, new byte[] {0, 1}), "c", "type id 1"),
        fault(UNIONS, buffer(0, new byte[] {0, -1}), "c", "type id -1"),
        fault(UNIONS, buffer(1, Wire.ints(0, 2)), "c", "offset 2"),
        fault(UNIONS, buffer(1, Wire.ints(1, 0)), "c", "offset 0"));
  }

  @ParameterizedTest(name = "{2}: {3}")
  @MethodSource("faultsInAField")
  void namesTheFieldAtFault(Column column, Consumer<RawBatch> damage, String path, String why) {
    Outcome.of(damaged(column, damage))
        .assertRefusedAfter(1, MALFORMED, why, "field \"" + path + "\"");
  }

  static Stream<Arguments> faultsInAMessage() {
    return Stream.of(
        fault(batch -> batch.rows = -1, MALFORMED, "-1"),
        fault(batch -> batch.rows = 1L << 32, LIMIT_EXCEEDED, "smaller batches"),
        fault(batch -> batch.nodes.clear(), MALFORMED, "1 nodes"),
        fault(batch -> batch.buffers.add(new byte[0]), MALFORMED, "3 buffers"),
        fault(batch -> batch.variadicCounts.clear(), MALFORMED, "1 view fields"),
        fault(batch -> batch.variadicCounts.set(0, -1L), MALFORMED, "claims -1"),
        fault(batch -> batch.variadicCounts.set(0, (1L << 32) + 1), MALFORMED, "claims"),
        fault(batch -> batch.announcedBodyLength = -8L, MALFORMED, "body length -8"),
        fault(batch -> batch.version = MetadataVersion.V3, UNSUPPORTED, "V3"),
        fault(batch -> batch.version = 5, UNSUPPORTED, "V6"),
        fault(batch -> batch.dictionaryId = 9L, MALFORMED, "dictionary 9"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("faultsInAMessage")
  void namesTheMessageAtFault(Consumer<RawBatch> damage, ArrowException.Kind kind, String why) {
    Outcome.of(damaged(VIEWS, damage)).assertRefusedAfter(1, kind, why, "message 2 at byte");
  }

  @ParameterizedTest
  @CsvSource({
    "0, MALFORMED, header type 0",
    "4, UNSUPPORTED, tensor",
    "5, UNSUPPORTED, tensor",
    "3, MALFORMED, no header"
  })
  void refusesMessagesThatHoldNoRecords(byte type, ArrowException.Kind kind, String why) {
    Outcome.of(RawMessage.of(new FlatBufferBuilder(), type, 0).framed())
        .assertRefusedAfter(0, kind, why);
  }

  @Test
  void refusesABatchWithoutItsSchema() {
    Outcome.of(RawBatch.of(1, Wire.longs(1)).framed())
        .assertRefusedAfter(0, MALFORMED, "without its schema");
  }

  @Test
  void refusesAV4UnionWithNullsOfItsOwn() {
    RawStream raw = RawStream.of(UNIONS).toV4();
    node(0, 2, 1).accept(raw.lastBatch());

    Outcome.of(raw.bytes()).assertRefusedAfter(0, UNSUPPORTED, "nulls of its own");
  }

  private static byte[] damaged(Column column, Consumer<RawBatch> damage) {
    RawStream raw = RawStream.of(Streams.encode(Streams.batchOf(column), Streams.batchOf(column)));
    damage.accept(raw.lastBatch());
    return raw.bytes();
  }

  private static Arguments fault(
      Column column, Consumer<RawBatch> damage, String path, String why) {
    return Arguments.of(column, damage, path, why);
  }

  private static Arguments fault(Consumer<RawBatch> damage, ArrowException.Kind kind, String why) {
    return Arguments.of(damage, kind, why);
  }

  private static Consumer<RawBatch> buffer(int index, byte[] bytes) {
    return batch -> batch.buffers.set(index, bytes);
  }

  private static Consumer<RawBatch> node(int index, long length, long nulls) {
    return batch -> batch.nodes.set(index, new RawBatch.Node(length, nulls));
  }

  private static Consumer<RawBatch> span(long offset, long length) {
    return batch -> batch.spans = spans -> List.of(spans.get(0), new RawBatch.Span(offset, length));
  }
}
