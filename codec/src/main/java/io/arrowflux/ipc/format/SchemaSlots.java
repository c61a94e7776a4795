package io.arrowflux.ipc.format;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.TimeUnit;
import java.util.List;

/** The slots, tags and defaults of the tables that describe a schema. */
final class SchemaSlots {
  static final int SCHEMA_ENDIANNESS = 0;
  static final int SCHEMA_FIELDS = 1;
  static final int SCHEMA_METADATA = 2;
  static final int SCHEMA_SLOTS = 3;
  static final int LITTLE_ENDIAN = 0;
  static final int BIG_ENDIAN = 1;

  static final int FIELD_NAME = 0;
  static final int FIELD_NULLABLE = 1;
  static final int FIELD_TYPE_TAG = 2;
  static final int FIELD_TYPE = 3;
  static final int FIELD_DICTIONARY = 4;
  static final int FIELD_CHILDREN = 5;
  static final int FIELD_METADATA = 6;
  static final int FIELD_SLOTS = 7;

  static final int DICTIONARY_ID = 0;
  static final int DICTIONARY_INDEX_TYPE = 1;
  static final int DICTIONARY_ORDERED = 2;
  static final int DICTIONARY_SLOTS = 3;

  /** No type's table has more. */
  static final int TYPE_SLOTS = 3;

  static final int INT_BIT_WIDTH = 0;
  static final int INT_SIGNED = 1;
  static final int FLOAT_PRECISION = 0;
  static final int DECIMAL_PRECISION = 0;
  static final int DECIMAL_SCALE = 1;
  static final int DECIMAL_BIT_WIDTH = 2;
  static final int DECIMAL_DEFAULT_BIT_WIDTH = 128;
  static final int UNIT = 0;

  /** The default unit of dates, times and durations. That of timestamps and intervals is 0. */
  static final int MILLISECOND_UNIT = 1;

  static final int TIME_BIT_WIDTH = 1;
  static final int TIME_DEFAULT_BIT_WIDTH = 32;
  static final int TIMESTAMP_TIMEZONE = 1;
  static final int UNION_MODE = 0;
  static final int UNION_TYPE_IDS = 1;
  static final int FIXED_SIZE = 0;
  static final int MAP_KEYS_SORTED = 0;

  // The format's enums: a value's number is its position.
  static final List<Integer> FLOAT_BIT_WIDTHS = List.of(16, 32, 64);
  static final List<Integer> DATE_BIT_WIDTHS = List.of(32, 64);
  static final List<TimeUnit> TIME_UNITS = List.of(TimeUnit.values());
  static final List<DataType.Interval.Unit> INTERVAL_UNITS =
      List.of(DataType.Interval.Unit.values());
  static final List<Boolean> UNION_IS_DENSE = List.of(false, true);
  static final List<TypeTag> TYPE_TAGS = List.of(TypeTag.values());

  enum TypeTag {
    NONE,
    NULL,
    INT,
    FLOATING_POINT,
    BINARY,
    UTF8,
    BOOL,
    DECIMAL,
    DATE,
    TIME,
    TIMESTAMP,
    INTERVAL,
    LIST,
    STRUCT,
    UNION,
    FIXED_SIZE_BINARY,
    FIXED_SIZE_LIST,
    MAP,
    DURATION,
    LARGE_BINARY,
    LARGE_UTF8,
    LARGE_LIST,
    RUN_END_ENCODED,
    BINARY_VIEW,
    UTF8_VIEW,
    LIST_VIEW,
    LARGE_LIST_VIEW
  }

  private SchemaSlots() {}
}
