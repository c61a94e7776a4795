package io.arrowflux.testing;

import io.arrowflux.ArrowMessages;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import reactor.core.publisher.Flux;

/**
 * A seeded random stream, and what it should read as.
 *
 * @param rows the values that went into the builders, as {@link Plain#rows} gives them
 */
public record Sample(Schema schema, List<RecordBatch> batches, List<List<Object>> rows) {
  /** Up to four batches of a random schema. Some are empty, and some are slices. */
  public static Sample of(long seed) {
    return of(seed, type -> true);
  }

  /** As {@link #of(long)}, with only the types that pass a test. */
  public static Sample of(long seed, Predicate<DataType> allowed) {
    Random random = random(seed);
    Schema schema = new RandomTypes(random, allowed).schema();
    return of(
        seed,
        schema,
        random.ints(random.nextInt(5), -4, 30).map(rows -> Math.max(0, rows)).toArray());
  }

  /** Batches of the given sizes. */
  public static Sample of(long seed, Schema schema, int... rowCounts) {
    Random random = random(seed);
    var values = new RandomValues(random);
    List<RecordBatch> batches = new ArrayList<>();
    List<List<Object>> rows = new ArrayList<>();
    for (int rowCount : rowCounts) {
      int margin = random.nextBoolean() ? 0 : random.nextInt(10);
      BatchBuilder builder = RecordBatch.builder(schema);
      for (int row = -margin; row < rowCount + margin; row++) {
        List<Object> made = schema.fields().stream().map(values::of).toList();
        builder.addRow(made.toArray());
        if (row >= 0 && row < rowCount) {
          rows.add(made.stream().map(Plain::of).toList());
        }
      }
      batches.add(builder.build().slice(margin, rowCount));
    }
    return new Sample(schema, List.copyOf(batches), List.copyOf(rows));
  }

  /** A generator whose first numbers differ well between seeds that are close. */
  public static Random random(long seed) {
    return new Random(new SplittableRandom(seed).nextLong());
  }

  public static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Any combination of the encoder's options. */
  public static EncodeOptions options(Random random) {
    return EncodeOptions.defaults()
        .withFormat(pick(random, List.of(Format.values())))
        .withAlignment(random.nextBoolean() ? 8 : 64)
        .withCompression(pick(random, List.of(Compression.values())))
        .withDictionaryDeltas(random.nextBoolean());
  }

  public ArrowStream stream() {
    return ArrowStream.of(schema, Flux.fromIterable(batches));
  }

  public byte[] encode() {
    return encode(EncodeOptions.defaults());
  }

  public byte[] encode(EncodeOptions options) {
    return ArrowMessages.encodeStream(schema, batches, options);
  }
}
