package io.arrowflux.schema;

import java.util.Objects;
import java.util.Optional;

/**
 * A column, or a child of a nested type. An extension type is its storage type, with the metadata
 * {@code ARROW:extension:name}; see {@link Extension}.
 *
 * @param name may be empty, and need not be unique
 * @param type what the values are
 * @param nullable whether a value may be null
 * @param metadata passed on untouched
 */
public record Field(String name, DataType type, boolean nullable, Metadata metadata) {
  /** Refuses null components. */
  public Field {
    Objects.requireNonNull(name, "name");
    Objects.requireNonNull(type, "type");
    Objects.requireNonNull(metadata, "metadata");
  }

  /** A field whose values may be null. */
  public static Field nullable(String name, DataType type) {
    return new Field(name, type, true, Metadata.EMPTY);
  }

  /** A field whose values are never null. */
  public static Field required(String name, DataType type) {
    return new Field(name, type, false, Metadata.EMPTY);
  }

  /** This field with another name. */
  public Field withName(String name) {
    return new Field(name, type, nullable, metadata);
  }

  /** This field with another type. */
  public Field withType(DataType type) {
    return new Field(name, type, nullable, metadata);
  }

  /** This field with other metadata. */
  public Field withMetadata(Metadata metadata) {
    return new Field(name, type, nullable, metadata);
  }

  /**
   * The canonical extension type that the metadata names. Empty if the metadata names no canonical
   * type, or if the field's type or the parameters do not suit the extension.
   */
  public Optional<Extension> extension() {
    return Extensions.of(this);
  }

  @Override
  public String toString() {
    return name + ": " + type + (nullable ? "" : " not null");
  }
}
