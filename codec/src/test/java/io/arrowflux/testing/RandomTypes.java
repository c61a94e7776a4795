package io.arrowflux.testing;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded random schemas over every type, with nested and shared dictionaries. */
public final class RandomTypes {
  private static final List<DataType.Int> INTEGERS =
      List.of(
          DataType.INT8,
          DataType.INT16,
          DataType.INT32,
          DataType.INT64,
          DataType.UINT8,
          DataType.UINT16,
          DataType.UINT32,
          DataType.UINT64);

  /** Every type without children, with a sample of the parameters. */
  public static final List<DataType> FLAT = flatTypes();

  private final Random random;
  private final Predicate<DataType> allowed;
  private final List<DataType.Dictionary> shareable = new ArrayList<>();
  private long nextId = 3;

  /** Makes only types that pass a test, at any depth. */
  public RandomTypes(Random random, Predicate<DataType> allowed) {
    this.random = random;
    this.allowed = allowed;
  }

  /** One type of each nested kind around an element. */
  public static List<DataType> around(DataType element) {
    Field item = Field.nullable("item", element);
    List<Field> pair = List.of(item, Field.nullable("other", DataType.INT32));
    return List.of(
        new DataType.ListOf(item, false),
        new DataType.ListOf(item, true),
        new DataType.ListView(item, false),
        new DataType.ListView(item, true),
        new DataType.FixedSizeList(item, 2),
        DataType.mapOf(DataType.UTF8, element),
        new DataType.Struct(pair),
        new DataType.Union(false, pair),
        new DataType.Union(true, pair, List.of(9, 4)),
        DataType.runsOf(DataType.INT32, element),
        DataType.dictionaryOf(DataType.INT16, element));
  }

  /** The flat types, and each nested kind around text. */
  public static List<DataType> everyKind() {
    return Stream.concat(FLAT.stream(), around(DataType.UTF8).stream()).toList();
  }

  /** One to four columns, nested up to three deep. */
  public Schema schema() {
    return Schema.of(fields(1 + random.nextInt(4), 3)).withMetadata(metadata());
  }

  /** Mostly none; else two pairs, of which one may have an empty value. */
  public Metadata metadata() {
    return random.nextInt(4) > 0
        ? Metadata.EMPTY
        : Metadata.of("k" + random.nextInt(3), "é".repeat(random.nextInt(3))).with("z", "last");
  }

  private List<Field> fields(int count, int depth) {
    return IntStream.range(0, count).mapToObj(i -> field("f" + i, depth)).toList();
  }

  private Field field(String name, int depth) {
    DataType type = type(depth);
    boolean nullable = random.nextInt(4) > 0 || needsNulls(type);
    return new Field(name, type, nullable, metadata());
  }

  private static boolean needsNulls(DataType type) {
    return type instanceof DataType.Null
        || type instanceof DataType.Union
        || type instanceof DataType.RunEndEncoded
        || (type instanceof DataType.Dictionary encoded && needsNulls(encoded.values()));
  }

  private DataType type(int depth) {
    return type(depth, any -> true);
  }

  private DataType type(int depth, Predicate<DataType> suitable) {
    int known = shareable.size();
    while (true) {
      DataType type =
          depth == 0 || random.nextInt(5) < 2 ? Sample.pick(random, FLAT) : nested(depth - 1);
      if (allowed.test(type) && suitable.test(type)) {
        return type;
      }
      shareable.subList(known, shareable.size()).clear();
    }
  }

  private DataType nested(int depth) {
    return switch (random.nextInt(10)) {
      case 0 -> new DataType.ListOf(field("item", depth), random.nextBoolean());
      case 1 -> new DataType.ListView(field("item", depth), random.nextBoolean());
      case 2 -> new DataType.FixedSizeList(field("item", depth), random.nextInt(4));
      case 3 -> DataType.mapOf(type(depth, key -> !needsNulls(key)), type(depth));
      case 4 -> new DataType.Struct(fields(random.nextInt(4), depth));
      case 5 -> union(depth);
      case 6 -> DataType.runsOf(INTEGERS.get(1 + random.nextInt(3)), type(depth));
      default -> dictionary(depth);
    };
  }

  private DataType union(int depth) {
    List<Field> children =
        IntStream.range(0, 1 + random.nextInt(3))
            .mapToObj(i -> Field.nullable("v" + i, type(depth)))
            .toList();
    List<Integer> ids = random.ints(0, 128).distinct().limit(children.size()).boxed().toList();
    return new DataType.Union(random.nextBoolean(), children, ids);
  }

  private DataType dictionary(int depth) {
    if (!shareable.isEmpty() && random.nextBoolean()) {
      return Sample.pick(random, shareable);
    }
    DataType values = type(depth, type -> !(type instanceof DataType.Dictionary));
    DataType.Int indices = Sample.pick(random, INTEGERS);
    if (indices.bitWidth() == Byte.SIZE && !FLAT.contains(values)) {
      indices = DataType.INT16; // nested values are too varied for so few indices
    }
    if (random.nextBoolean()) {
      return DataType.dictionaryOf(indices, values);
    }
    var shared = new DataType.Dictionary(indices, values, false, nextId++);
    shareable.add(shared);
    return shared;
  }

  private static List<DataType> flatTypes() {
    List<DataType> types = new ArrayList<>(INTEGERS);
    Collections.addAll(
        types,
        DataType.NULL,
        DataType.BOOL,
        DataType.FLOAT16,
        DataType.FLOAT32,
        DataType.FLOAT64,
        DataType.DATE32,
        DataType.DATE64,
        DataType.UTF8,
        DataType.LARGE_UTF8,
        DataType.UTF8_VIEW,
        DataType.BINARY,
        DataType.LARGE_BINARY,
        DataType.BINARY_VIEW,
        new DataType.FixedSizeBinary(0),
        new DataType.FixedSizeBinary(5),
        new DataType.Decimal(9, 2, 32),
        new DataType.Decimal(18, -3, 64),
        new DataType.Decimal(38, 10, 128),
        new DataType.Decimal(76, 20, 256));
    for (TimeUnit unit : TimeUnit.values()) {
      types.add(new DataType.Time(unit));
      types.add(new DataType.Duration(unit));
      types.add(new DataType.Timestamp(unit, unit.perSecond() > 1_000 ? "Europe/Paris" : ""));
    }
    for (DataType.Interval.Unit unit : DataType.Interval.Unit.values()) {
      types.add(new DataType.Interval(unit));
    }
    return List.copyOf(types);
  }
}
