package io.arrowflux.transport.flight.sql;

import io.arrowflux.ArrowMessages;
import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Answers the commands that list a catalog, in the columns and the order that Flight SQL
 * prescribes.
 */
record Catalog(FlightSqlService service, Duration maxIdle) {
  /** A list's columns, and its rows, which are made only when they are subscribed to. */
  record Listing(Schema schema, Mono<RecordBatch> rows) {}

  private static final int CATALOG = 1;
  private static final int SCHEMA = 2;
  private static final int TABLE = 3;
  private static final int TABLE_TYPES = 4;
  private static final int INCLUDE_COLUMNS = 5;
  private static final Comparator<@Nullable String> TEXT_ORDER =
      Comparator.nullsFirst(Comparator.naturalOrder());

  /** Null if the command is none of these. */
  @Nullable Listing of(SqlCall call, Request command) {
    return switch (command.type()) {
      case "CommandGetSqlInfo" ->
          new Listing(
              SqlInfo.SCHEMA,
              Mono.defer(() -> service.info(call))
                  .map(own -> SqlInfo.of(service, maxIdle, own, command.numbers(1))));
      case "CommandGetCatalogs" ->
          listing(
              texts("catalog_name!"),
              1,
              () ->
                  service.schemas(call).mapNotNull(SqlTable::catalog).distinct().map(Catalog::row));
      case "CommandGetDbSchemas" ->
          listing(
              texts("catalog_name db_schema_name!"),
              2,
              () ->
                  service
                      .schemas(call)
                      .filter(each -> each.schema() != null && isInSchema(each, command))
                      .map(each -> row(each.catalog(), each.schema()))
                      .distinct());
      case "CommandGetTableTypes" ->
          listing(
              texts("table_type!"),
              1,
              () ->
                  service
                      .tables(call)
                      .map(SqlTable::type)
                      .startWith("TABLE")
                      .distinct()
                      .map(Catalog::row));
      case "CommandGetTables" -> tables(call, command);
      case "CommandGetPrimaryKeys" -> primaryKey(call, tableAt(command, 0));
      case "CommandGetImportedKeys" -> foreignKeys(call, tableAt(command, 0), null);
      case "CommandGetExportedKeys" -> foreignKeys(call, null, tableAt(command, 0));
      case "CommandGetCrossReference" ->
          foreignKeys(call, tableAt(command, TABLE), tableAt(command, 0));
      default -> null;
    };
  }

  private Listing tables(SqlCall call, Request command) {
    boolean withColumns = command.number(INCLUDE_COLUMNS) != 0;
    List<Field> fields = texts("catalog_name db_schema_name table_name! table_type!");
    if (withColumns) {
      fields.add(Field.required("table_schema", DataType.BINARY));
    }
    List<String> types = command.texts(TABLE_TYPES);
    return listing(
        fields,
        4,
        () ->
            service
                .tables(call)
                .filter(
                    table ->
                        isInSchema(table, command)
                            && like(table.name(), command.text(TABLE))
                            && (types.isEmpty() || types.contains(table.type())))
                .collectList() // so that the list's connection is free for the columns
                .flatMapIterable(all -> all)
                .concatMap(
                    table ->
                        withColumns
                            ? service
                                .columns(call, table)
                                .defaultIfEmpty(Schema.of())
                                .map(
                                    columns ->
                                        row(
                                            table.catalog(),
                                            table.schema(),
                                            table.name(),
                                            table.type(),
                                            ArrowMessages.encodeSchema(PlainLayouts.of(columns))))
                            : Mono.just(
                                row(table.catalog(), table.schema(), table.name(), table.type()))));
  }

  private Listing primaryKey(SqlCall call, SqlTable table) {
    List<Field> fields = texts("catalog_name db_schema_name table_name! column_name!");
    fields.addAll(
        List.of(
            Field.required("key_sequence", DataType.INT32),
            Field.nullable("key_name", DataType.UTF8)));
    return listing(
        fields,
        0,
        () ->
            service
                .primaryKey(call, table)
                .index(
                    (place, column) ->
                        row(
                            table.catalog(),
                            table.schema(),
                            table.name(),
                            column,
                            place + 1,
                            null)));
  }

  private Listing foreignKeys(SqlCall call, @Nullable SqlTable from, @Nullable SqlTable to) {
    List<Field> fields =
        texts(
            "pk_catalog_name pk_db_schema_name pk_table_name! pk_column_name! fk_catalog_name fk_db_schema_name fk_table_name! fk_column_name!");
    fields.add(Field.required("key_sequence", DataType.INT32));
    fields.addAll(texts("fk_key_name pk_key_name"));
    fields.addAll(
        List.of(
            Field.required("update_rule", DataType.UINT8),
            Field.required("delete_rule", DataType.UINT8)));
    return listing(
        fields,
        0,
        () ->
            service
                .foreignKeys(call, from, to)
                .map(
                    key ->
                        row(
                            key.to().catalog(),
                            key.to().schema(),
                            key.to().name(),
                            key.toColumn(),
                            key.from().catalog(),
                            key.from().schema(),
                            key.from().name(),
                            key.fromColumn(),
                            key.place(),
                            key.name(),
                            null,
                            key.updateRule(),
                            key.deleteRule())));
  }

  /**
   * @param sortedBy how many of the first columns, which are text, give the order
   */
  private static Listing listing(
      List<Field> fields, int sortedBy, Supplier<Flux<List<@Nullable Object>>> rows) {
    Schema schema = Schema.of(fields);
    Comparator<List<@Nullable Object>> order = Comparator.comparingInt(row -> 0);
    for (int column : IntStream.range(0, sortedBy).toArray()) {
      order =
          order.thenComparing(
              (first, second) ->
                  TEXT_ORDER.compare((String) first.get(column), (String) second.get(column)));
    }
    return new Listing(
        schema,
        Flux.defer(rows)
            .sort(order)
            .collect(() -> RecordBatch.builder(schema), (batch, row) -> batch.addRow(row.toArray()))
            .map(BatchBuilder::build));
  }

  /** Columns of text, by their names. One that ends in "!" is required. */
  private static List<Field> texts(String names) {
    return Stream.of(names.split(" ", -1))
        .map(
            name ->
                name.endsWith("!")
                    ? Field.required(name.replace("!", ""), DataType.UTF8)
                    : Field.nullable(name, DataType.UTF8))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static List<@Nullable Object> row(@Nullable Object... values) {
    return Arrays.asList(values);
  }

  private static SqlTable tableAt(Request command, int before) {
    return new SqlTable(
        command.text(before + CATALOG),
        command.text(before + SCHEMA),
        command.textOrEmpty(before + TABLE),
        "TABLE");
  }

  /** An empty catalog or schema filter matches the tables that have no catalog or schema. */
  private static boolean isInSchema(SqlTable table, Request command) {
    String catalog = command.text(CATALOG);
    return (catalog == null || catalog.equals(Objects.requireNonNullElse(table.catalog(), "")))
        && like(Objects.requireNonNullElse(table.schema(), ""), command.text(SCHEMA));
  }

  /** SQL's LIKE. A regular expression could take exponential time for a client's pattern. */
  static boolean like(String text, @Nullable String pattern) {
    if (pattern == null) {
      return true;
    }
    // Bit n is set if the pattern so far matches the first n characters of the text.
    var reached = new BitSet();
    reached.set(0);
    for (int at = 0; at < pattern.length() && !reached.isEmpty(); at++) {
      boolean escaped = pattern.charAt(at) == '\\' && at + 1 < pattern.length();
      char wanted = pattern.charAt(escaped ? ++at : at);
      var next = new BitSet();
      if (wanted == '%' && !escaped) {
        next.set(reached.nextSetBit(0), text.length() + 1);
      } else {
        reached.stream()
            .filter(
                i -> i < text.length() && ((wanted == '_' && !escaped) || text.charAt(i) == wanted))
            .forEach(i -> next.set(i + 1));
      }
      reached = next;
    }
    return reached.get(text.length());
  }
}
