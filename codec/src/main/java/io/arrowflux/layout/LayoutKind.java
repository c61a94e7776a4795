package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.function.Function;

/** The physical layouts: which one a type has, and where it is read and built. */
public enum LayoutKind {
  NULL(0, NullLayout::read, NullLayout.Builder::new),
  BOOL(2, BoolLayout::read, BoolLayout.Builder::new),
  FIXED_WIDTH(2, FixedLayout::read, FixedLayout.Builder::new),
  BINARY(3, BinaryLayout::read, BinaryLayout.Builder::new),
  VIEW(2, ViewLayout::read, ViewBuilder::new),
  LIST(2, OffsetListLayout::read, OffsetListLayout.Builder::new),
  LIST_VIEW(3, ListViewLayout::read, ListViewLayout.Builder::new),
  FIXED_LIST(1, FixedListLayout::read, FixedListLayout.Builder::new),
  STRUCT(1, StructLayout::read, StructLayout.Builder::new),
  SPARSE_UNION(1, UnionLayout::read, UnionBuilder::new),
  DENSE_UNION(2, UnionLayout::read, UnionBuilder::new),
  RUN_END(0, RunEndLayout::read, RunEndBuilder::new),
  DICTIONARY(2, DictionaryLayout::read, DictionaryLayout.Builder::new);

  private interface Reader {
    Layout read(DataType type, int length, BufferSource source);
  }

  /** The buffers that a field has itself, not counting a view's data buffers. */
  public final int bufferCount;

  @SuppressWarnings("ImmutableEnumChecker") // a reference to a static method
  private final Reader reader;

  @SuppressWarnings("ImmutableEnumChecker") // a reference to a constructor
  private final Function<Field, LayoutBuilder> builder;

  LayoutKind(int bufferCount, Reader reader, Function<Field, LayoutBuilder> builder) {
    this.bufferCount = bufferCount;
    this.reader = reader;
    this.builder = builder;
  }

  public static LayoutKind of(DataType type) {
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

  public static Layout read(Field field, BufferSource source) {
    try {
      Layout column = of(field.type()).reader.read(field.type(), source.nextNode(), source);
      if (source.strict()) {
        column.checkValues();
      }
      return column;
    } catch (ArrowException e) {
      throw e.inField(field.name());
    }
  }

  /** Reads a child that must have {@code length} rows, and cuts off any further ones. */
  public static Layout read(Field field, long length, BufferSource source) {
    Layout child = read(field, source);
    if (child.length < length) {
      throw ArrowException.Kind.MALFORMED
          .because("expected %d values, found %d", length, child.length)
          .inField(field.name());
    }
    return child.slice(0, (int) length);
  }

  public static LayoutBuilder builder(Field field) {
    return of(field.type()).builder.apply(field);
  }

  /** The bits per value, if the type has only a validity and a values buffer; else -1. */
  public static long plainBitWidth(DataType type) {
    return switch (of(type)) {
      case BOOL -> 1;
      case FIXED_WIDTH -> (long) Byte.SIZE * FixedLayout.widthOf(type);
      default -> -1;
    };
  }

  /** The type whose values a dictionary or runs hold; any other type itself. */
  public static DataType decoded(DataType type) {
    if (type instanceof DataType.Dictionary encoding) {
      return encoding.values();
    }
    return type instanceof DataType.RunEndEncoded runs ? runs.values().type() : type;
  }

  /** As {@link #decoded}, through every layer: a dictionary may hold runs. */
  public static DataType fullyDecoded(DataType type) {
    DataType values = decoded(type);
    return values.equals(type) ? type : fullyDecoded(values);
  }

  public boolean isList() {
    return this == LIST || this == LIST_VIEW || this == FIXED_LIST;
  }
}
