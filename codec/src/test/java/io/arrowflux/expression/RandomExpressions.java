package io.arrowflux.expression;

import static io.arrowflux.column.Expr.coalesce;
import static io.arrowflux.column.Expr.col;
import static io.arrowflux.column.Expr.lit;
import static io.arrowflux.column.Expr.when;

import io.arrowflux.column.Expr;
import io.arrowflux.schema.DataType;
import io.arrowflux.testing.Sample;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Random expressions over {@link DuckDbOracle}'s rows, each with the SQL that means the same. */
record RandomExpressions(Random random) {
  record Both(Expr ours, String sql) {
    Both with(Both other, BiFunction<Expr, Expr, Expr> operation, String symbol) {
      return new Both(
          operation.apply(ours, other.ours), "(" + sql + " " + symbol + " " + other.sql + ")");
    }

    Both map(UnaryOperator<Expr> operation, String format) {
      return new Both(operation.apply(ours), "(" + format.replace("$", sql) + ")");
    }
  }

  Both any(int depth) {
    return kind().apply(depth);
  }

  Both test(int depth) {
    int next = Math.max(0, depth - 1);
    IntFunction<Both> kind = kind();
    String text = pick(DuckDbOracle.TEXTS);
    String pattern = pick(List.of("a%", "%b", "_", "%a%b%", "_b%", "%", "", "a\\%"));
    return switch (depth == 0 ? 0 : random.nextInt(14)) {
      case 0 -> column("b");
      case 1 -> test(next).with(test(next), Expr::and, "and");
      case 2 -> test(next).with(test(next), Expr::or, "or");
      case 3 -> test(next).map(Expr::not, "not $");
      case 4 ->
          random.nextBoolean()
              ? any(next).map(Expr::isNull, "$ is null")
              : any(next).map(Expr::isNotNull, "$ is not null");
      case 5 ->
          random.nextBoolean()
              ? integer(next).map(e -> e.in(0, 2, 2.5, null), "$ in (0, 2, 2.5, null)")
              : real(next).map(e -> e.in(0, Double.NaN), "$ in (0, 'nan'::double)");
      case 6 -> decimal(next).map(e -> e.between(-1, 1.25), "$ between -1 and 1.25");
      case 7 ->
          pick(
              List.of(
                  text(next).map(e -> e.startsWith(text), "starts_with($, '" + text + "')"),
                  text(next).map(e -> e.endsWith(text), "ends_with($, '" + text + "')"),
                  text(next).map(e -> e.contains(text), "contains($, '" + text + "')"),
                  text(next).map(e -> e.in("a", text), "$ in ('a', '" + text + "')"),
                  text(next)
                      .map(
                          e -> e.matches(Pattern.compile("[ab]+")),
                          "regexp_full_match($, '[ab]+')"),
                  text(next).map(e -> e.like(pattern), "$ like '" + pattern + "' escape '\\'")));
      case 8 -> compared(integer(next), random.nextBoolean() ? real(next) : decimal(next));
      default -> compared(kind.apply(next), kind.apply(next));
    };
  }

  private IntFunction<Both> kind() {
    return pick(
        List.<IntFunction<Both>>of(
            this::test,
            this::integer,
            this::real,
            this::decimal,
            this::text,
            depth -> time("ts", depth),
            depth -> time("local", depth)));
  }

  private Both compared(Both left, Both right) {
    return pick(
        List.of(
            left.with(right, Expr::eq, "="),
            left.with(right, Expr::ne, "!="),
            left.with(right, Expr::lt, "<"),
            left.with(right, Expr::le, "<="),
            left.with(right, Expr::gt, ">"),
            left.with(right, Expr::ge, ">=")));
  }

  private Both integer(int depth) {
    int literal = random.nextInt(-3, 4);
    return switch (random.nextInt(depth == 0 ? 3 : 8)) {
      case 0 -> new Both(col("i"), "i::bigint");
      case 1 -> column("j");
      case 2 -> new Both(lit(literal), "(" + literal + ")::bigint");
      case 3 -> guarded(integer(depth - 1), integer(depth - 1), Expr::mod, "%");
      case 4 -> chosen(this::integer, depth);
      default -> calculated(integer(depth - 1), integer(depth - 1));
    };
  }

  private Both real(int depth) {
    double literal = pick(DuckDbOracle.REALS);
    return switch (random.nextInt(depth == 0 ? 3 : 10)) {
      case 0 -> column("x");
      case 1 -> column("y");
      case 2 -> new Both(lit(literal), "'" + literal + "'::double");
      case 3 ->
          real(depth - 1)
              .with(column("y").map(e -> e.plus(0.3), "$ + 0.3::double"), Expr::dividedBy, "/");
      case 4 -> guarded(integer(depth - 1), integer(depth - 1), Expr::dividedBy, "/");
      case 5 -> chosen(this::real, depth);
      case 6 -> integer(depth - 1).map(e -> e.cast(DataType.FLOAT64), "$::double");
      default ->
          calculated(real(depth - 1), random.nextBoolean() ? real(depth - 1) : integer(depth - 1));
    };
  }

  private Both decimal(int depth) {
    return switch (random.nextInt(depth == 0 ? 1 : 5)) {
      case 0 -> new Both(col("d"), "d::decimal(38, 2)");
      case 1 -> decimal(depth - 1).map(e -> e.times(1.5), "$ * 1.5");
      case 2 ->
          decimal(depth - 1)
              .map(
                  e -> e.cast(new DataType.Decimal(30, 1), RoundingMode.HALF_UP),
                  "$::decimal(30, 1)");
      // DuckDB would round to the smaller scale.
      case 3 -> chosen(next -> decimal(next).map(e -> e, "$::decimal(38, 8)"), Math.min(2, depth));
      default ->
          calculated(decimal(depth - 1), random.nextBoolean() ? decimal(depth - 1) : column("i"));
    };
  }

  private Both text(int depth) {
    String literal = pick(DuckDbOracle.TEXTS);
    return switch (random.nextInt(depth == 0 ? 3 : 5)) {
      case 0, 1 -> column("s");
      case 2 -> new Both(lit(literal), "'" + literal + "'");
      case 3 -> integer(depth - 1).map(e -> e.cast(DataType.UTF8), "$::varchar");
      default -> chosen(this::text, depth);
    };
  }

  private Both time(String name, int depth) {
    ChronoUnit unit =
        pick(
            List.of(
                ChronoUnit.SECONDS,
                ChronoUnit.MINUTES,
                ChronoUnit.HOURS,
                ChronoUnit.DAYS,
                ChronoUnit.WEEKS,
                ChronoUnit.MONTHS,
                ChronoUnit.YEARS));
    // DuckDB's date_trunc moves the first of two hours that the clocks repeat into the second.
    String truncation =
        unit == ChronoUnit.HOURS
            ? "time_bucket(interval 1 hour, $)"
            : "date_trunc('" + unit + "', $)";
    return switch (random.nextInt(depth == 0 ? 1 : 5)) {
      case 0 -> column(name);
      case 1 ->
          time(name, depth - 1)
              .map(e -> e.minus(Duration.ofMinutes(90)), "$ - interval 90 minutes");
      case 2 -> chosen(next -> time(name, next), depth);
      default ->
          time(name, depth - 1)
              .map(e -> e.truncate(unit), truncation + (name.equals("local") ? "::timestamp" : ""));
    };
  }

  private Both calculated(Both left, Both right) {
    return pick(
        List.of(
            left.with(right, Expr::plus, "+"),
            left.with(right, Expr::minus, "-"),
            left.with(right, Expr::times, "*"),
            left.map(Expr::negate, "-($)"),
            left.map(Expr::abs, "abs($)")));
  }

  /** The division fails in some rows, which are not used. */
  private static Both guarded(
      Both left, Both right, BiFunction<Expr, Expr, Expr> division, String symbol) {
    Both divided = left.with(right, division, symbol);
    return new Both(
        when(right.ours.ne(0)).then(divided.ours).otherwise(null),
        "(case when " + right.sql + " != 0 then " + divided.sql + " end)");
  }

  private Both chosen(IntFunction<Both> kind, int depth) {
    Both first = kind.apply(depth - 1);
    Both second = kind.apply(depth - 1);
    Both test = test(depth - 1);
    return random.nextBoolean()
        ? new Both(
            coalesce(first.ours, second.ours), "coalesce(" + first.sql + ", " + second.sql + ")")
        : new Both(
            when(test.ours).then(first.ours).when(col("b")).then(null).otherwise(second.ours),
            "(case when "
                + test.sql
                + " then "
                + first.sql
                + " when b then null else "
                + second.sql
                + " end)");
  }

  private static Both column(String name) {
    return new Both(col(name), name);
  }

  private <T> T pick(List<T> choices) {
    return Sample.pick(random, choices);
  }
}
