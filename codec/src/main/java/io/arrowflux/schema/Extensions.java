package io.arrowflux.schema;

import java.util.Optional;
import java.util.stream.Stream;

/** How a field's metadata marks an {@link Extension}. */
final class Extensions {
  static final String TENSOR = "arrow.fixed_shape_tensor";

  private static final String NAME = "ARROW:extension:name";
  private static final String PARAMETERS = "ARROW:extension:metadata";

  /** The extension types that have no parameters. */
  @SuppressWarnings("ImmutableEnumChecker") // types are immutable
  enum Simple implements Extension {
    UUID("arrow.uuid", new DataType.FixedSizeBinary(16)),
    BOOL8("arrow.bool8", DataType.INT8),
    JSON("arrow.json", DataType.UTF8);

    private final String extensionName;
    private final DataType storage;

    Simple(String extensionName, DataType storage) {
      this.extensionName = extensionName;
      this.storage = storage;
    }

    @Override
    public String extensionName() {
      return extensionName;
    }

    @Override
    public DataType storage() {
      return storage;
    }

    @Override
    public Field field(String name) {
      return Extensions.field(name, this, "");
    }

    @Override
    public String toString() {
      return extensionName;
    }

    boolean isStoredAs(DataType type) {
      return this == JSON ? type instanceof DataType.Utf8 : type.equals(storage);
    }
  }

  private Extensions() {}

  static Field field(String name, Extension type, String parameters) {
    return Field.nullable(name, type.storage())
        .withMetadata(Metadata.of(NAME, type.extensionName()).with(PARAMETERS, parameters));
  }

  static Optional<Extension> of(Field field) {
    String name = field.metadata().get(NAME).orElse("");
    DataType type =
        field.type() instanceof DataType.Dictionary encoded ? encoded.values() : field.type();
    if (name.equals(TENSOR) && type instanceof DataType.FixedSizeList list) {
      return TensorJson.read(list.element().type(), field.metadata().get(PARAMETERS).orElse(""))
          .filter(tensor -> ((DataType.FixedSizeList) tensor.storage()).size() == list.size());
    }
    return Stream.of(Simple.values())
        .filter(simple -> simple.extensionName.equals(name) && simple.isStoredAs(type))
        .findFirst()
        .map(Extension.class::cast);
  }
}
