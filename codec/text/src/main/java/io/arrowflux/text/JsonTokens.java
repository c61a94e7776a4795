package io.arrowflux.text;

import io.arrowflux.error.ArrowException;
import java.io.StringWriter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Has Jackson read JSON, under our limits and with our errors. */
final class JsonTokens {
  private static final JsonFactory COPIES = new JsonFactory();

  /** The factories, by the nesting depth that they allow. */
  private static final Map<Integer, JsonFactory> FACTORIES = new ConcurrentHashMap<>();

  private JsonTokens() {}

  /**
   * Calls back with the parser at the start of each outermost value. It throws a {@link LineFault}.
   */
  static void forEach(byte[] text, int length, Settings settings, Consumer<JsonParser> onValue) {
    try (JsonParser json =
        FACTORIES
            .computeIfAbsent(settings.maxNestingDepth, JsonTokens::factory)
            .createParser(ObjectReadContext.empty(), text, 0, length)) {
      try {
        while (json.nextToken() != null) {
          onValue.accept(json);
        }
      } catch (StreamConstraintsException e) {
        throw new LineFault(
            ArrowException.Kind.LIMIT_EXCEEDED,
            json.currentLocation().getLineNr(),
            "values nest more than %d deep, or a key is too long; the option is maxNestingDepth"
                .formatted(settings.maxNestingDepth));
      } catch (JacksonException e) {
        throw new LineFault(
            ArrowException.Kind.MALFORMED,
            json.currentLocation().getLineNr(),
            "the text is not JSON: " + e.getOriginalMessage());
      }
    }
  }

  static LineFault fault(JsonParser json, ArrowException.Kind kind, String detail) {
    return new LineFault(kind, json.currentTokenLocation().getLineNr(), detail);
  }

  static void requireRow(JsonParser json) {
    if (json.currentToken() != JsonToken.START_OBJECT) {
      throw fault(
          json,
          ArrowException.Kind.MISMATCH,
          "each row must be a JSON object, and this starts with " + json.getString());
    }
  }

  /** The value that starts here, as JSON. Numbers keep their digits. */
  static String textOf(JsonParser json) {
    var text = new StringWriter();
    try (JsonGenerator copy = COPIES.createGenerator(ObjectWriteContext.empty(), text)) {
      int depth = 0;
      do {
        JsonToken token = depth == 0 ? json.currentToken() : json.nextToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (token.isNumeric()) {
          copy.writeNumber(json.getString());
        } else {
          copy.copyCurrentEvent(json);
        }
      } while (depth > 0);
    }
    return text.toString();
  }

  /** The factory accepts NaN and Infinity without quotes, since Python writes them so. */
  private static JsonFactory factory(int depth) {
    return JsonFactory.builder()
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
        .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(depth)
                .maxStringLength(Integer.MAX_VALUE)
                .maxNumberLength(Integer.MAX_VALUE)
                .build())
        .build();
  }
}
