package io.arrowflux.ipc.decode;

import static io.arrowflux.error.ArrowException.Kind.MALFORMED;
import static io.arrowflux.ipc.decode.Words.batch;
import static io.arrowflux.ipc.decode.Words.delta;
import static io.arrowflux.ipc.decode.Words.dictionary;
import static io.arrowflux.ipc.decode.Words.oneNull;
import static io.arrowflux.ipc.decode.Words.outer;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.handmade.Outcome;
import io.arrowflux.handmade.RawBatch;
import io.arrowflux.handmade.RawStream;
import io.arrowflux.handmade.Wire;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.RandomTypes;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Streams;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

class DictionariesTest {
  @Test
  void aDeltaAppendsAndAReplacementHoldsForLaterBatchesOnly() {
    Outcome outcome =
        decode(
            dictionary("a"),
            batch(0),
            delta("b"),
            delta(),
            delta("c"),
            batch(2, 1, 0),
            dictionary("x"),
            batch(0),
            delta("y"),
            batch(1));

    assertThat(outcome.values()).containsExactly("a", "c", "b", "a", "x", "y");
    assertThat(outcome.batches())
        .extracting(read -> ((DictionaryColumn) read.column(0)).dictionary().length())
        .containsExactly(1, 3, 1, 2);
  }

  @Test
  void aDeltaMayComeFirst() {
    assertThat(decode(delta("a"), delta("b"), batch(1)).values()).containsExactly("b");
  }

  @Test
  void deltasAppendToValuesOfEveryType() {
    for (Sample sample : Samples.ALL.subList(0, RandomTypes.everyKind().size() - 1)) {
      RawStream raw = RawStream.of(sample.encode());
      raw.batches.forEach(values -> values.asDictionary(0, true));
      raw.batches.add(batch(IntStream.range(0, sample.rows().size()).toArray()));
      var type = new DataType.Dictionary(DataType.INT32, sample.schema().field(0).type(), false, 0);
      var encoded =
          new RawStream(Schema.of(Field.nullable("c", type)), raw.batches.toArray(RawBatch[]::new));

      assertThat(Outcome.of(encoded.bytes()).rows()).isEqualTo(sample.rows());
    }
  }

  @Test
  void noDictionaryIsNeededUntilAnIndexIsUsed() {
    assertThat(decode().values()).isEmpty();
    assertThat(decode(batch(), oneNull(), dictionary(), oneNull(), delta("a"), batch(0)).values())
        .containsExactly(null, null, "a");
  }

  @Test
  void refusesAnIndexWhoseValueWasNotSent() {
    decode(oneNull(), batch(0), dictionary("late"))
        .assertRefusedAfter(1, MALFORMED, "dictionary 7", "field \"word\"");
    decode(dictionary("a"), batch(0), batch(1), delta("late"))
        .assertRefusedAfter(1, MALFORMED, "index 1");
    decode(dictionary("a", "b"), dictionary("c"), batch(1))
        .assertRefusedAfter(0, MALFORMED, "index 1");
  }

  @Test
  void aFurtherStreamDoesNotInheritDictionaries() {
    byte[] input =
        Streams.concat(
            Words.stream(dictionary("a"), batch(0)).bytes(), Words.stream(batch(0)).bytes());

    Outcome.of(input).assertRefusedAfter(1, MALFORMED, "dictionary 7");
  }

  @Test
  void anOuterDictionaryMayComeBeforeItsInnerOneAndKeepsTheOneItWasReadWith() {
    var raw =
        new RawStream(
            Words.NESTED,
            outer(false, 1),
            dictionary("a", "b"),
            batch(0),
            dictionary("x"),
            outer(true, 0),
            batch(0, 1));

    assertThat(Outcome.of(raw.bytes()).values())
        .containsExactly(List.of("b"), List.of("b"), List.of("x"));
  }

  @Test
  void fieldsShareADictionaryOnlyIfTheirValuesAgree() {
    RawBatch both = batch(0);
    both.nodes.add(both.nodes.get(0));
    both.buffers.addAll(List.of(new byte[0], new byte[] {1}));
    Function<DataType, Outcome> sharedWith =
        values -> {
          var type = new DataType.Dictionary(DataType.UINT8, values, false, Words.ID);
          Schema schema = Words.SCHEMA.withField(Field.nullable("other", type));
          return Outcome.of(new RawStream(schema, dictionary("a", "b"), both).bytes());
        };

    assertThat(sharedWith.apply(DataType.UTF8).rows()).containsExactly(List.of("a", "b"));
    sharedWith.apply(DataType.BINARY).assertRefusedAfter(0, MALFORMED, "share dictionary 7");
  }

  /** Copying the dictionary for each delta would move 500 GB. */
  @Test
  void readsAHundredThousandDeltasWithABatchAfterEach() {
    int count = 100_000;
    String word = "w".repeat(100);
    byte[] pair = Streams.concat(delta(word).framed(), batch(0).framed());
    Flux<ByteBuffer> input =
        Flux.range(0, count)
            .map(i -> Wire.view(pair).putInt(pair.length - 8, i))
            .startWith(ByteBuffer.wrap(Words.stream().schemaMessage().framed()));

    List<RecordBatch> batches = Streams.all(ArrowFlux.decode(input));

    assertThat(batches).hasSize(count);
    for (int i = 0; i < count; i += 999) {
      var column = (DictionaryColumn) batches.get(i).column(0);
      assertThat(column.dictionary().length()).isEqualTo(i + 1);
      assertThat(column.getString(0)).isEqualTo(word);
    }
  }

  private static Outcome decode(RawBatch... messages) {
    return Outcome.of(Words.stream(messages).bytes());
  }
}
