package io.arrowflux.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The key-value pairs of a schema, field or batch, kept byte for byte: in order, with repeated
 * keys, and with values that are not UTF-8.
 */
public final class Metadata {
  /** No pairs. */
  public static final Metadata EMPTY = new Metadata(List.of());

  private final List<Entry> entries;

  private Metadata(List<Entry> entries) {
    this.entries = entries;
  }

  /** One pair. */
  public static Metadata of(String key, String value) {
    return EMPTY.with(key, value);
  }

  /** The given pairs, in order. */
  public static Metadata of(List<Entry> entries) {
    return entries.isEmpty() ? EMPTY : new Metadata(List.copyOf(entries));
  }

  /** These pairs, with one more at the end in place of any with the same key. */
  public Metadata with(String key, String value) {
    var added = new Entry(key.getBytes(UTF_8), value.getBytes(UTF_8));
    return of(
        Stream.concat(entries.stream().filter(entry -> !entry.key().equals(key)), Stream.of(added))
            .toList());
  }

  /** The value of the first pair with this key, as text. */
  public Optional<String> get(String key) {
    return entries.stream().filter(entry -> entry.key().equals(key)).findFirst().map(Entry::value);
  }

  /** All pairs, in order. */
  public List<Entry> entries() {
    return entries;
  }

  /** Whether there are no pairs. */
  public boolean isEmpty() {
    return entries.isEmpty();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Metadata that && entries.equals(that.entries);
  }

  @Override
  public int hashCode() {
    return entries.hashCode();
  }

  @Override
  public String toString() {
    return entries.stream().map(Entry::toString).collect(Collectors.joining(", ", "{", "}"));
  }

  /** One pair. */
  public static final class Entry {
    private final byte[] key;
    private final byte[] value;

    /** Copies a key and a value. */
    public Entry(byte[] key, byte[] value) {
      this.key = key.clone();
      this.value = value.clone();
    }

    /** The key as text. Bytes that are not UTF-8 become U+FFFD. */
    public String key() {
      return new String(key, UTF_8);
    }

    /** The value as text. Bytes that are not UTF-8 become U+FFFD. */
    public String value() {
      return new String(value, UTF_8);
    }

    /** A copy of the key's bytes. */
    public byte[] keyBytes() {
      return key.clone();
    }

    /** A copy of the value's bytes. */
    public byte[] valueBytes() {
      return value.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Entry that
          && Arrays.equals(key, that.key)
          && Arrays.equals(value, that.value);
    }

    @Override
    public int hashCode() {
      return 31 * Arrays.hashCode(key) + Arrays.hashCode(value);
    }

    @Override
    public String toString() {
      return key() + "=" + value();
    }
  }
}
