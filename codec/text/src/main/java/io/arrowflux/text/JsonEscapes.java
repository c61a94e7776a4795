package io.arrowflux.text;

import io.arrowflux.error.internal.Printable;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.SerializableString;
import tools.jackson.core.io.CharacterEscapes;
import tools.jackson.core.io.SerializedString;

/** Escapes what JSON demands, and also what could steer a terminal. */
final class JsonEscapes extends CharacterEscapes {
  private static final long serialVersionUID = 1L;
  private static final char DELETE = 0x7f;

  @Override
  public int[] getEscapeCodesForAscii() {
    int[] codes = standardAsciiEscapesForJSON();
    codes[DELETE] = ESCAPE_STANDARD;
    return codes;
  }

  @Override
  public @Nullable SerializableString getEscapeSequence(int character) {
    String plain = Character.toString(character);
    String printable =
        Character.isSurrogate(plain.charAt(0)) && plain.length() == 1 ? plain : Printable.of(plain);
    return printable.equals(plain) ? null : new SerializedString(printable);
  }
}
