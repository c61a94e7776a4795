package io.arrowflux.transport.flight.sql;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.column.UnionColumn;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The answer to GetSqlInfo. JDBC clients ask for all of it, and throw for each fact that is
 * missing.
 */
final class SqlInfo {
  static final int SERVER_NAME = 0;
  static final int SERVER_VERSION = 1;
  static final int READ_ONLY = 3;
  static final int TRANSACTIONS = 8;
  static final int BULK_INGEST = 10;
  static final int INGEST_IN_TRANSACTIONS = 11;
  static final int CREATES_TABLES = 502;
  static final int IDENTIFIER_QUOTE = 504;
  static final int KEYWORDS = 508;
  static final int HAS_TRANSACTIONS = 563;
  static final int DDL_COMMITS = 565;
  private static final int STATEMENT_TIMEOUT = 100;
  private static final int TRANSACTION_TIMEOUT = 101;

  private static final DataType VALUE =
      new DataType.Union(
          true,
          List.of(
              Field.nullable("string_value", DataType.UTF8),
              Field.nullable("bool_value", DataType.BOOL),
              Field.nullable("bigint_value", DataType.INT64),
              Field.nullable("int32_bitmask", DataType.INT32),
              Field.nullable("string_list", DataType.listOf(DataType.UTF8)),
              Field.nullable(
                  "int32_to_int32_list_map",
                  DataType.mapOf(DataType.INT32, DataType.listOf(DataType.INT32)))),
          List.of(0, 1, 2, 3, 4, 5));

  private static final List<Class<?>> CLASSES =
      List.of(String.class, Boolean.class, Long.class, Integer.class, List.class, Map.class);

  static final Schema SCHEMA =
      Schema.of(Field.required("info_name", DataType.UINT32), Field.required("value", VALUE));

  private SqlInfo() {}

  /** All facts if none are named. */
  static RecordBatch of(
      FlightSqlService service, Duration maxIdle, Map<Integer, Object> own, List<Long> wanted) {
    Map<Integer, Object> facts = defaults(service);
    facts.put(STATEMENT_TIMEOUT, (int) Commands.LIFE_OF_A_STATEMENT.toMillis());
    facts.put(
        TRANSACTION_TIMEOUT,
        (int) Math.min(Integer.MAX_VALUE, TimeUnit.MILLISECONDS.convert(maxIdle)));
    facts.putAll(own);
    BatchBuilder rows = RecordBatch.builder(SCHEMA);
    facts.forEach(
        (number, value) -> {
          if (wanted.isEmpty() || wanted.contains((long) number)) {
            int child =
                IntStream.range(0, CLASSES.size())
                    .filter(i -> CLASSES.get(i).isInstance(value))
                    .findFirst()
                    .orElseThrow();
            rows.addRow(number, new UnionColumn.Variant(child, value));
          }
        });
    return rows.build();
  }

  /** By the numbers of FlightSql.proto. They claim no feature that the service may lack. */
  private static Map<Integer, Object> defaults(FlightSqlService service) {
    boolean transactions = overrides(service, "begin");
    Map<Integer, Object> facts = new TreeMap<>();
    put(
        facts, false, 5, 500, 501, 502, 518, 519, 520, 521, 523, 527, 532, 536, 537, 539, 556, 565,
        566, 573, 574, 575, 576);
    put(facts, true, 4, 9, 506, 515, 516, 524, 572);
    put(facts, List.of(), 508, 509, 510, 511, 512); // keywords and functions
    put(
        facts, 0, 503, 505, 507, 522, 525, 526, 528, 533, 534, 535, 538, 540, 564, 568, 569, 570,
        571); // choices and bitmasks
    put(
        facts,
        0L,
        IntStream.rangeClosed(541, 562)
            .filter(number -> number != 556)
            .toArray()); // no known limits
    facts.putAll(
        Map.of(
            SERVER_NAME,
            "arrowflux",
            SERVER_VERSION,
            "",
            2,
            "1.5",
            504,
            "\"",
            513,
            "\\",
            514,
            "",
            517,
            Map.of(),
            567,
            1 << 1));
    facts.putAll(Map.of(529, "schema", 530, "procedure", 531, "catalog"));
    facts.putAll(
        Map.of(
            READ_ONLY,
            !overrides(service, "update") && !overrides(service, "ingest"),
            TRANSACTIONS,
            transactions ? 1 : 0,
            HAS_TRANSACTIONS,
            transactions,
            BULK_INGEST,
            overrides(service, "ingest"),
            INGEST_IN_TRANSACTIONS,
            transactions && overrides(service, "ingest")));
    return facts;
  }

  private static void put(Map<Integer, Object> facts, Object value, int... numbers) {
    IntStream.of(numbers).forEach(number -> facts.put(number, value));
  }

  private static boolean overrides(FlightSqlService service, String name) {
    return Stream.of(service.getClass().getMethods())
        .anyMatch(
            method ->
                method.getName().equals(name)
                    && method.getDeclaringClass() != FlightSqlService.class);
  }
}
