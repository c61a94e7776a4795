package io.arrowflux.handmade;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Little-endian bytes, spelled out. */
public final class Wire {
  private Wire() {}

  public static byte[] ints(int... values) {
    byte[] bytes = new byte[values.length * Integer.BYTES];
    view(bytes).asIntBuffer().put(values);
    return bytes;
  }

  public static byte[] longs(long... values) {
    byte[] bytes = new byte[values.length * Long.BYTES];
    view(bytes).asLongBuffer().put(values);
    return bytes;
  }

  public static byte[] text(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  public static byte[] endMarker() {
    return ints(-1, 0);
  }

  public static ByteBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
