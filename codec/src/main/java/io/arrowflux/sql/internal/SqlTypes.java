package io.arrowflux.sql.internal;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chooses the Arrow type that holds every value of an SQL type. */
final class SqlTypes {

  private static final int DECIMAL128_DIGITS = 38;
  private static final int DECIMAL256_DIGITS = 76;
  private static final int MICROSECOND_DIGITS = 6;
  private static final int POSTGRESQL_SCALE_BITS = 11;

  /** As H2, DuckDB and the two drivers of PostgreSQL spell them. */
  private static final Pattern ARRAY =
      Pattern.compile("(?is)(.+?)(?: ARRAY(?:\\[\\d+])?|\\[\\d*]|_ARRAY)|_(.+)");

  private static final Pattern COMPOSITE = Pattern.compile("(?is)(STRUCT|ROW|MAP)\\((.*)\\)");
  private static final Pattern MEMBER =
      Pattern.compile("(?s)(?:\"((?:[^\"]|\"\")*+)\"|(\\S+)) (.+)");
  private static final Pattern DIGITS = Pattern.compile("\\((\\d{1,9})(?:, ?(\\d{1,9}))?\\)");

  private SqlTypes() {}

  /** The column's field, or null if its type is unknown. */
  static @Nullable Field field(Dialect dialect, Declaration column) {
    String own = column.typeName().toLowerCase(Locale.ROOT);
    String standard = column.standardName();
    if (!dialect.isKnown()) {
      String name = dialect == Dialect.SQLITE ? inSqlite(standard) : elsewhere(own, standard);
      return parse(column.name(), name, column.precision(), column.scale());
    }
    int scale = column.scale();
    if (dialect == Dialect.POSTGRESQL) {
      int unused = Integer.SIZE - POSTGRESQL_SCALE_BITS;
      scale = scale << unused >> unused; // the drivers lose a negative scale's sign
    }
    Field known = parse(column.name(), column.typeName(), column.precision(), scale);
    if (known != null) {
      return known;
    }
    // What users declare in PostgreSQL: enums, and arrays of them.
    return switch (standard) {
      case "varchar" -> Field.nullable(column.name(), DataType.UTF8);
      case "array" ->
          dialect == Dialect.POSTGRESQL && !own.equals("_box") // whose delimiter is not a comma
              ? Field.nullable(column.name(), DataType.listOf(DataType.UTF8))
              : null;
      default -> null;
    };
  }

  /** SQLite stores 64-bit numbers, text and bytes, whatever a column declares. */
  private static String inSqlite(String standard) {
    return switch (standard) {
      case "tinyint", "smallint", "integer" -> "bigint";
      case "real" -> "double";
      case "date", "time", "timestamp" -> "varchar";
      default -> standard;
    };
  }

  private static String elsewhere(String own, String standard) {
    if (own.equals("uuid") || own.equals("json") || own.equals("datetimeoffset")) {
      return own;
    } else if (own.equals("year") || own.equals("tinyint")) {
      return "smallint"; // SQL Server's tinyint has no sign
    }
    return own.matches("(tiny|small|medium|big|)int(eger)? unsigned")
        ? "u" + own.replaceAll("(medium)?int(eger)? unsigned", "int")
        : standard;
  }

  private static @Nullable Field parse(String name, String type, int precision, int scale) {
    Matcher array = ARRAY.matcher(type);
    if (array.matches()) {
      // PostgreSQL gives the digits of the elements; the others write them in the name.
      String elementType = Objects.requireNonNullElse(array.group(1), array.group(2));
      boolean inName = type.endsWith("]") || type.endsWith(" ARRAY");
      Field element = parse("item", elementType, inName ? 0 : precision, inName ? 0 : scale);
      return element == null ? null : Field.nullable(name, new DataType.ListOf(element, false));
    }
    Matcher composite = COMPOSITE.matcher(type);
    if (composite.matches()) {
      List<String> parts = splitAtCommas(composite.group(2));
      DataType nested = composite.group(1).equalsIgnoreCase("MAP") ? map(parts) : struct(parts);
      return nested == null ? null : Field.nullable(name, nested);
    }
    String bare = type.replaceAll("(?s)\\(.*\\)|\"", "").replace('_', ' ').toLowerCase(Locale.ROOT);
    Matcher digits = DIGITS.matcher(type);
    if (!digits.find()) {
      return scalar(name, bare, precision, scale);
    }
    int first = Integer.parseInt(digits.group(1));
    int second = digits.group(2) == null ? 0 : Integer.parseInt(digits.group(2));
    return scalar(name, bare, first, bare.startsWith("time") ? first : second);
  }

  private static @Nullable Field scalar(String name, String type, int precision, int scale) {
    if (type.equals("uuid")) {
      return Extension.UUID.field(name);
    } else if (type.equals("json") || type.equals("jsonb")) {
      return Extension.JSON.field(name);
    }
    DataType plain = plain(type.startsWith("interval") ? "interval" : type, precision, scale);
    return plain == null ? null : Field.nullable(name, plain);
  }

  private static @Nullable DataType plain(String type, int precision, int scale) {
    TimeUnit unit = scale > MICROSECOND_DIGITS ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND;
    return switch (type) {
      case "null" -> DataType.NULL;
      case "bool", "boolean" -> DataType.BOOL;
      case "tinyint" -> DataType.INT8;
      case "smallint", "int2", "smallserial" -> DataType.INT16;
      case "integer", "int4", "serial" -> DataType.INT32;
      case "bigint", "int8", "bigserial" -> DataType.INT64;
      case "utinyint" -> DataType.UINT8;
      case "usmallint" -> DataType.UINT16;
      case "uinteger", "uint", "oid" -> DataType.UINT32;
      case "ubigint" -> DataType.UINT64;
      case "hugeint" -> decimal(DECIMAL128_DIGITS, 0); // as DuckDB itself exports its sums
      case "uhugeint" -> decimal(DECIMAL128_DIGITS + 1, 0);
      case "real", "float", "float4" -> DataType.FLOAT32;
      case "double", "double precision", "float8" -> DataType.FLOAT64;
      case "numeric", "decimal" -> decimal(precision, scale);
      case "date" -> DataType.DATE32;
      case "time" -> new DataType.Time(unit);
      case "time ns" -> new DataType.Time(TimeUnit.NANOSECOND);
      case "timestamp" -> new DataType.Timestamp(unit, "");
      case "timestamp s" -> new DataType.Timestamp(TimeUnit.SECOND, "");
      case "timestamp ms" -> new DataType.Timestamp(TimeUnit.MILLISECOND, "");
      case "timestamp ns" -> new DataType.Timestamp(TimeUnit.NANOSECOND, "");
      case "timestamptz", "timestamp with time zone", "datetimeoffset" ->
          new DataType.Timestamp(unit, "UTC");
      case "interval" -> new DataType.Interval(DataType.Interval.Unit.MONTH_DAY_NANO);
      case "bytea", "blob", "binary", "binary varying", "binary large object" -> DataType.BINARY;
      case "text", "varchar", "char", "bpchar", "name", "enum", "varchar ignorecase" ->
          DataType.UTF8;
      case "character", "character varying", "character large object" -> DataType.UTF8;
      // Arrow has no type for these, and their text loses nothing.
      case "decfloat", "bignum", "timetz", "time with time zone", "bit", "varbit" -> DataType.UTF8;
      case "xml", "inet", "cidr", "macaddr", "citext" -> DataType.UTF8;
      default -> null;
    };
  }

  /** Text, if the digits are not declared or too many: only that holds every such number. */
  private static DataType decimal(int precision, int scale) {
    int fraction = Math.max(scale, 0);
    long digits = Math.max((long) precision - scale, 0) + fraction;
    if (precision <= 0 || digits > DECIMAL256_DIGITS) {
      return DataType.UTF8;
    }
    return new DataType.Decimal((int) digits, fraction, digits > DECIMAL128_DIGITS ? 256 : 128);
  }

  private static @Nullable DataType struct(List<String> members) {
    List<Field> fields = new ArrayList<>();
    for (String member : members) {
      Matcher parts = MEMBER.matcher(member);
      if (!parts.matches()) {
        return null;
      }
      String name = parts.group(1) == null ? parts.group(2) : parts.group(1).replace("\"\"", "\"");
      Field field = parse(name, parts.group(3), 0, 0);
      if (field == null) {
        return null;
      }
      fields.add(field);
    }
    return new DataType.Struct(fields);
  }

  private static @Nullable DataType map(List<String> types) {
    Field key = parse("key", types.get(0), 0, 0);
    Field value = parse("value", types.get(types.size() - 1), 0, 0);
    if (key == null || value == null) {
      return null;
    }
    Field requiredKey = new Field(key.name(), key.type(), false, key.metadata());
    return new DataType.MapOf(
        Field.required("entries", DataType.structOf(requiredKey, value)), false);
  }

  /** Splits at the commas that are outside quotes and parentheses. */
  private static List<String> splitAtCommas(String list) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int depth = 0;
    char quote = 0;
    for (int at = 0; at < list.length(); at++) {
      char c = list.charAt(at);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      } else if (c == ',' && depth == 0) {
        parts.add(list.substring(start, at).strip());
        start = at + 1;
      }
    }
    parts.add(list.substring(start).strip());
    return parts;
  }
}
