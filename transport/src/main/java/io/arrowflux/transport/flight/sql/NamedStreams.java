package io.arrowflux.transport.flight.sql;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.sql.SqlDescription;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.flight.FlightStatus;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Serves streams as tables. It is no query engine: it knows one form of statement. */
record NamedStreams(Map<String, ArrowStream> streams) implements FlightSqlService {
  private static final String NAME = "(?:\"(?:[^\"]|\"\")++\"|\\w++)";
  private static final Pattern SELECT =
      Pattern.compile(
          "(?is)\\s*+select\\s*+(\\*|%s(?:\\s*+,\\s*+%s)*+)\\s*+from\\s*+(%s)(?:\\s++limit\\s++(\\d{1,18}))?[\\s;]*+"
              .formatted(NAME, NAME, NAME));

  @Override
  public ArrowSource query(SqlCall call, String sql, @Nullable RecordBatch parameters) {
    return ArrowSource.of(select(sql));
  }

  @Override
  public Mono<SqlDescription> describe(SqlCall call, String sql) {
    return Mono.fromSupplier(() -> new SqlDescription(select(sql).schema(), Schema.of()));
  }

  @Override
  public Flux<SqlTable> tables(SqlCall call) {
    return Flux.fromIterable(streams.keySet()).map(SqlTable::of);
  }

  @Override
  public Mono<Schema> columns(SqlCall call, SqlTable table) {
    return Mono.justOrEmpty(streams.get(table.name())).map(ArrowStream::schema);
  }

  private ArrowStream select(String sql) {
    Matcher parts = SELECT.matcher(sql);
    if (!parts.matches()) {
      throw FlightStatus.INVALID_ARGUMENT.because(
          "this server answers only: select * or columns from a table, and maybe a limit");
    }
    ArrowStream table =
        Objects.requireNonNull(streams.get(among(streams.keySet(), parts.group(2))));
    List<String> names = table.schema().fields().stream().map(Field::name).toList();
    ArrowStream chosen =
        parts.group(1).equals("*")
            ? table
            : table.select(
                Pattern.compile(NAME)
                    .matcher(parts.group(1))
                    .results()
                    .map(column -> among(names, column.group()))
                    .toArray(String[]::new));
    return parts.group(3) == null ? chosen : chosen.limit(Long.parseLong(parts.group(3)));
  }

  private static String among(Collection<String> known, String written) {
    String name =
        written.startsWith("\"")
            ? written.substring(1, written.length() - 1).replace("\"\"", "\"")
            : written;
    return known.contains(name)
        ? name
        : known.stream()
            .filter(written::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(() -> FlightStatus.NOT_FOUND.because(name + " is none of " + known));
  }
}
