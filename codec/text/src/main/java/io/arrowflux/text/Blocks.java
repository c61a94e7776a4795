package io.arrowflux.text;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flux.Stage;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the sample, and then cuts the input into blocks of whole records. The first block is the
 * header.
 */
final class Blocks implements Stage<byte[], Blocks.Block> {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

  /** Some whole records. If {@code fault} is set, it is reported after them. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Block(Parser parser, byte[] text, boolean isHeader, @Nullable LineFault fault) {}

  private final Settings settings;
  private final Function<InputStart, @Nullable Parser> parsers;
  private final @Nullable Transcoder transcoder;
  private @Nullable Parser parser;
  private Parser.@Nullable Cutter cutter;
  private int sampleBytes;

  /** Input that is in no block yet lies from {@code start} to {@code end}. */
  private byte[] buffer = {};

  private int start;
  private int end;

  /** The first bytes of an unfinished record, which the cutter has already scanned. */
  private byte[] partial = {};

  private int partialLength;
  private boolean finished;
  private boolean over;

  Blocks(Settings settings, int sampleBytes, Function<InputStart, @Nullable Parser> parsers) {
    this.settings = settings;
    this.parsers = parsers;
    this.sampleBytes = sampleBytes;
    transcoder =
        settings.charset.equals(StandardCharsets.UTF_8) ? null : new Transcoder(settings.charset);
  }

  static int validLength(byte[] text, int length) {
    return Utf8.isAscii(Bytes.of(text), 0, length)
        ? length
        : Utf8.firstInvalid(Bytes.of(text), 0, length);
  }

  static LineFault notUtf8(byte[] text, int at) {
    return new LineFault(
        ArrowException.Kind.MALFORMED,
        1L + InputStart.linesIn(text, at),
        "the bytes are not UTF-8, or not in the charset that was given; save the file as UTF-8, or set withCharset");
  }

  @Override
  public void accept(byte[] chunk) {
    append(transcoder == null ? chunk : transcoder.toUtf8(chunk, false));
  }

  @Override
  public void finish() {
    if (transcoder != null) {
      append(transcoder.toUtf8(new byte[0], true));
    }
    finished = true;
  }

  @Override
  public @Nullable Block poll(boolean wanted) {
    if (parser == null || cutter == null) {
      return header();
    }
    while (start < end && !over) {
      // Take no more bytes than one record may have, so that the limit holds wherever the chunks
      // were cut.
      int count =
          Math.min(
              end - start,
              Math.min(parser.blockBytes(), settings.maxLineBytes + 1 - partialLength));
      int seen = partialLength;
      partialLength += count;
      partial =
          partial.length < partialLength
              ? Arrays.copyOf(partial, Math.max(partialLength, 2 * seen))
              : partial;
      System.arraycopy(buffer, start, partial, seen, count);
      start += count;
      int cut = cutter.lastEnd(partial, seen, partialLength);
      if (cut > 0) {
        byte[] records = Arrays.copyOf(partial, cut);
        partialLength -= cut;
        System.arraycopy(partial, cut, partial, 0, partialLength);
        return new Block(parser, records, false, null);
      } else if (partialLength > settings.maxLineBytes) {
        return last(parser, new byte[0], tooLong(firstLineOfPartial()));
      }
    }
    if (!finished || over) {
      return null;
    }
    String unclosed = cutter.unclosed();
    return unclosed == null
        ? last(parser, Arrays.copyOf(partial, partialLength), null)
        : last(
            parser,
            new byte[0],
            new LineFault(
                ArrowException.Kind.TRUNCATED,
                firstLineOfPartial(),
                unclosed + " is not closed before the input ends"));
  }

  /** After a fault, further input would only pile up. */
  @Override
  public boolean hasRoom(boolean wanted) {
    return wanted && !over;
  }

  private long firstLineOfPartial() {
    int blank = 0;
    while (blank < partialLength && partial[blank] >= 0 && partial[blank] <= ' ') {
      blank++;
    }
    return 1L + InputStart.linesIn(partial, blank);
  }

  private Block last(Parser of, byte[] text, @Nullable LineFault fault) {
    over = true;
    return new Block(of, text, false, fault);
  }

  private LineFault tooLong(long line) {
    return new LineFault(
        ArrowException.Kind.LIMIT_EXCEEDED,
        line,
        "a record has more than %d bytes, or a quote or bracket is not closed; the option is maxLineBytes"
            .formatted(settings.maxLineBytes));
  }

  /**
   * The header block, or null if more input is needed. The sample's size doubles until it is
   * enough, so the result does not depend on how the input was cut into chunks.
   */
  private @Nullable Block header() {
    while (finished || end > sampleBytes + BYTE_ORDER_MARK.length) {
      start =
          end >= BYTE_ORDER_MARK.length
                  && Arrays.equals(
                      buffer, 0, BYTE_ORDER_MARK.length, BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length)
              ? BYTE_ORDER_MARK.length
              : 0;
      boolean whole = end <= sampleBytes + BYTE_ORDER_MARK.length;
      int stop = whole ? end : start + sampleBytes;
      while (!whole
          && stop > start
          && stop > start + sampleBytes - 3
          && Utf8.isContinuation(buffer[stop])) {
        stop--;
      }
      byte[] text = Arrays.copyOfRange(buffer, start, stop);
      int valid = validLength(text, text.length);
      Parser found =
          parserFor(new InputStart(Arrays.copyOf(text, valid), whole && valid == text.length));
      if (found != null) {
        parser = found;
        cutter = found.cutter();
        start += found.headerBytes();
        return new Block(found, Arrays.copyOf(text, found.headerBytes()), true, null);
      } else if (valid < text.length) {
        throw notUtf8(text, valid).after(0);
      } else if (sampleBytes > settings.maxLineBytes) {
        throw tooLong(1).after(0);
      }
      start = 0;
      sampleBytes *= 2;
    }
    return null;
  }

  private @Nullable Parser parserFor(InputStart sample) {
    try {
      return parsers.apply(sample);
    } catch (LineFault fault) {
      throw fault.after(0);
    }
  }

  private void append(byte[] chunk) {
    if (start == end) {
      buffer = chunk;
      start = 0;
      end = chunk.length;
      return;
    } else if (chunk.length > buffer.length - end) {
      buffer = Arrays.copyOf(buffer, Math.max(end + chunk.length, 2 * end));
    }
    System.arraycopy(chunk, 0, buffer, end, chunk.length);
    end += chunk.length;
  }
}
