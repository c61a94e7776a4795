package io.arrowflux.text;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * How the JSON values at one path are read.
 *
 * @param cell null if the type is nested
 * @param children one for each of the type's children
 * @param takesAnything whether this text column also takes values that are not strings, as their
 *     JSON
 */
record JsonValue(
    Field field,
    @Nullable Cell cell,
    List<JsonValue> children,
    boolean inferred,
    boolean takesAnything) {
  /** Appends the value at which the parser stands. It throws a {@link LineFault}. */
  interface Reader {
    void read(JsonParser json);
  }

  /** For a plain type that the user has given. */
  static JsonValue declared(Field field, Settings settings) {
    DataType type = field.type();
    if (type instanceof DataType.Union) {
      throw ArrowException.Kind.UNSUPPORTED
          .because("a union cannot be read from text, which does not say of which child a value is")
          .inField(field.name());
    }
    return new JsonValue(
        field,
        isNested(type)
            ? null
            : new Cell(type, '.', false, settings.dayFirst, false, settings.rounding),
        type.children().stream().map(child -> declared(child, settings)).toList(),
        false,
        true);
  }

  static boolean isNested(DataType type) {
    return type instanceof DataType.Struct || !type.children().isEmpty();
  }

  /** For a field of CSV that holds JSON. */
  static Cell.Reader readerInto(LayoutBuilder target, Settings settings) {
    Reader reader = declared(target.field, settings).readerInto(target);
    return (text, from, length) -> {
      byte[] bytes = new String(text, from, length).getBytes(StandardCharsets.UTF_8);
      int before = target.length();
      try {
        JsonTokens.forEach(bytes, bytes.length, settings, reader::read);
      } catch (LineFault fault) {
        throw new Misfit(String.valueOf(fault.getMessage()));
      }
      if (target.length() != before + 1) {
        throw new Misfit("it is not one JSON value");
      }
    };
  }

  static void appendNull(LayoutBuilder target) {
    if (!target.field.nullable() && !(target.field.type() instanceof DataType.Null)) {
      throw new Misfit("the field is not nullable");
    }
    target.appendNull();
  }

  Reader readerInto(LayoutBuilder target) {
    Reader present =
        cell != null
            ? scalars(cell.readerInto(target))
            : field.type() instanceof DataType.Struct ? structs(target) : lists(target);
    return json -> {
      try {
        if (json.currentToken() == JsonToken.VALUE_NULL) {
          appendNull(target);
        } else {
          present.read(json);
        }
      } catch (Misfit misfit) {
        throw Cell.misfit(
            json.currentTokenLocation().getLineNr(),
            json.getString(),
            field.type(),
            inferred,
            misfit.suffix());
      }
    };
  }

  private Reader scalars(Cell.Reader texts) {
    Kind kind = Kind.of(field.type());
    return json -> {
      JsonToken token = json.currentToken();
      if (token == JsonToken.VALUE_STRING
          ? takesString(kind, json)
          : token.isNumeric() ? kind == Kind.NUMBER : token.isBoolean() && kind == Kind.BOOLEAN) {
        texts.read(json.getStringCharacters(), json.getStringOffset(), json.getStringLength());
      } else if (kind == Kind.TEXT && takesAnything) {
        char[] text = JsonTokens.textOf(json).toCharArray();
        texts.read(text, 0, text.length);
      } else {
        throw new Misfit("it is another kind of JSON value");
      }
    };
  }

  /** JSON has no NaN, so we write it as a string. */
  private boolean takesString(Kind kind, JsonParser json) {
    return !inferred
        || (kind != Kind.NUMBER && kind != Kind.BOOLEAN)
        || (kind == Kind.NUMBER && JsonShape.NOT_FINITE.contains(json.getString()));
  }

  private Reader structs(LayoutBuilder target) {
    var members =
        new JsonMembers(
            children,
            IntStream.range(0, children.size()).mapToObj(target::child).toList(),
            any -> false);
    return json -> {
      require(json.currentToken() == JsonToken.START_OBJECT, "it is no object");
      members.read(json);
      target.endValue();
    };
  }

  /** A map is an object, or an array of pairs. */
  private Reader lists(LayoutBuilder target) {
    JsonValue element = children.get(0);
    boolean isMap = field.type() instanceof DataType.MapOf;
    Reader elements = isMap ? element.pairs(target.child(0)) : element.readerInto(target.child(0));
    return json -> {
      boolean isObject = isMap && json.currentToken() == JsonToken.START_OBJECT;
      require(isObject || json.currentToken() == JsonToken.START_ARRAY, "it is no array");
      int size = 0;
      for (; !json.nextToken().isStructEnd(); size++) {
        elements.read(json);
      }
      require(
          !(field.type() instanceof DataType.FixedSizeList fixed) || fixed.size() == size,
          "the array has another length");
      target.endValue();
    };
  }

  private Reader pairs(LayoutBuilder entries) {
    JsonValue key = children.get(0);
    Reader keys = key.readerInto(entries.child(0));
    Cell.Reader names = key.cell == null ? null : key.cell.readerInto(entries.child(0));
    Reader values = children.get(1).readerInto(entries.child(1));
    return json -> {
      boolean named = json.currentToken() == JsonToken.PROPERTY_NAME;
      if (named && names != null) {
        names.read(json.currentName().toCharArray(), 0, json.currentName().length());
      } else {
        require(
            json.currentToken() == JsonToken.START_ARRAY && !json.nextToken().isStructEnd(),
            "it is no pair");
        keys.read(json);
      }
      require(!json.nextToken().isStructEnd(), "it is no pair");
      values.read(json);
      require(named || json.nextToken().isStructEnd(), "it is no pair");
      entries.endValue();
    };
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new Misfit(otherwise);
    }
  }
}
