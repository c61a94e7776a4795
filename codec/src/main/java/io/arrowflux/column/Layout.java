package io.arrowflux.column;

import io.arrowflux.column.internal.BufferSource;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.function.Function;

/** The physical layouts: which one a type has, and where it is read and built. */
enum Layout {
  NULL(0, NullColumn::read, NullColumn.Builder::new),
  BOOL(2, BoolColumn::read, BoolColumn.Builder::new),
  FIXED_WIDTH(2, FixedWidthColumn::read, FixedWidthColumn::builder),
  BINARY(3, BinaryColumn::read, BinaryColumn.Builder::new),
  VIEW(2, ViewColumn::read, ViewBuilder::new),
  LIST(2, OffsetListColumn::read, OffsetListColumn.Builder::new),
  LIST_VIEW(3, ListViewColumn::read, ListViewColumn.Builder::new),
  FIXED_LIST(1, FixedListColumn::read, FixedListColumn.Builder::new),
  STRUCT(1, StructColumn::read, StructColumn.Builder::new),
  SPARSE_UNION(1, UnionColumn::read, UnionBuilder::new),
  DENSE_UNION(2, UnionColumn::read, UnionBuilder::new),
  RUN_END(0, RunEndColumn::read, RunEndBuilder::new),
  DICTIONARY(2, DictionaryColumn::read, DictionaryColumn.Builder::new);

  private interface Reader {
    Column read(DataType type, int length, BufferSource source);
  }

  final int bufferCount;

  @SuppressWarnings("ImmutableEnumChecker") // a reference to a static method
  private final Reader reader;

  @SuppressWarnings("ImmutableEnumChecker") // a reference to a constructor
  private final Function<Field, ColumnBuilder> builder;

  Layout(int bufferCount, Reader reader, Function<Field, ColumnBuilder> builder) {
    this.bufferCount = bufferCount;
    this.reader = reader;
    this.builder = builder;
  }

  static Layout of(DataType type) {
    if (type instanceof DataType.Utf8 text) {
      return text.storage() == DataType.Storage.VIEWS ? VIEW : BINARY;
    } else if (type instanceof DataType.Binary bytes) {
      return bytes.storage() == DataType.Storage.VIEWS ? VIEW : BINARY;
    } else if (type instanceof DataType.Bool) {
      return BOOL;
    } else if (type instanceof DataType.Null) {
      return NULL;
    } else if (type instanceof DataType.ListOf || type instanceof DataType.MapOf) {
      return LIST;
    } else if (type instanceof DataType.ListView) {
      return LIST_VIEW;
    } else if (type instanceof DataType.FixedSizeList) {
      return FIXED_LIST;
    } else if (type instanceof DataType.Struct) {
      return STRUCT;
    } else if (type instanceof DataType.Union union) {
      return union.dense() ? DENSE_UNION : SPARSE_UNION;
    } else if (type instanceof DataType.RunEndEncoded) {
      return RUN_END;
    }
    return type instanceof DataType.Dictionary ? DICTIONARY : FIXED_WIDTH;
  }

  static Column read(Field field, BufferSource source) {
    try {
      Column column = of(field.type()).reader.read(field.type(), source.nextNode(), source);
      if (source.strict()) {
        column.checkValues();
      }
      return column;
    } catch (ArrowException e) {
      throw e.inField(field.name());
    }
  }

  /** Reads a child that must have {@code length} rows, and cuts off any further ones. */
  static Column read(Field field, long length, BufferSource source) {
    Column child = read(field, source);
    if (child.length < length) {
      throw ArrowException.Kind.MALFORMED
          .because("expected %d values, found %d", length, child.length)
          .inField(field.name());
    }
    return child.slice(0, (int) length);
  }

  static ColumnBuilder builder(Field field) {
    return of(field.type()).builder.apply(field);
  }
}
