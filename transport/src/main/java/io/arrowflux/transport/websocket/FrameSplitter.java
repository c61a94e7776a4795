package io.arrowflux.transport.websocket;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;

/**
 * Passes on each piece of a data frame as a fragment of its own, as soon as it comes. Netty's frame
 * decoder, which follows, would gather a whole frame first, out of sight of backpressure and the
 * guards, and many clients put a message of any size into one frame. All checks remain Netty's.
 */
final class FrameSplitter extends ByteToMessageDecoder {
  /** The longest payload whose length fits two bytes. */
  private static final int LARGEST_PIECE = 0xffff;

  private static final int FINAL = 0x80;
  private static final int CONTROL = 0x08;
  private static final int MASKED = 0x80;
  private static final int TWO_BYTE_LENGTH = 126;
  private static final int EIGHT_BYTE_LENGTH = 127;

  private int flags;
  private boolean masked;
  private int mask;
  private long remaining;

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (remaining == 0) {
      int start = in.readerIndex();
      if (!readHeader(in)) {
        in.readerIndex(start);
        return;
      }
      if (remaining == 0 || (flags & CONTROL) != 0) {
        out.add(in.retainedSlice(start, in.readerIndex() - start));
      }
    } else if ((flags & CONTROL) != 0) {
      out.add(in.readRetainedSlice(take(in)));
    } else {
      out.add(fragment(context, in));
    }
  }

  private boolean readHeader(ByteBuf in) {
    if (in.readableBytes() < 2) {
      return false;
    }
    flags = in.readUnsignedByte();
    int second = in.readUnsignedByte();
    masked = (second & MASKED) != 0;
    int length = second & ~MASKED;
    int lengthBytes = length == EIGHT_BYTE_LENGTH ? 8 : length == TWO_BYTE_LENGTH ? 2 : 0;
    if (in.readableBytes() < lengthBytes + (masked ? Integer.BYTES : 0)) {
      return false;
    }
    remaining =
        lengthBytes == 8 ? in.readLong() : lengthBytes == 2 ? in.readUnsignedShort() : length;
    mask = masked ? in.readInt() : 0;
    remaining = Math.max(0, remaining); // so that Netty gets to refuse a negative length
    return true;
  }

  private ByteBuf fragment(ChannelHandlerContext context, ByteBuf in) {
    int length = take(in);
    ByteBuf fragment = context.alloc().buffer(8 + length);
    fragment.writeByte(remaining == 0 ? flags : flags & ~FINAL);
    fragment.writeByte((masked ? MASKED : 0) | Math.min(length, TWO_BYTE_LENGTH));
    if (length >= TWO_BYTE_LENGTH) {
      fragment.writeShort(length);
    }
    if (masked) {
      fragment.writeInt(mask);
    }
    flags &= FINAL; // what follows is a continuation, whose opcode is 0
    mask = Integer.rotateLeft(mask, Byte.SIZE * length);
    return fragment.writeBytes(in, length);
  }

  private int take(ByteBuf in) {
    int length = (int) Math.min(remaining, Math.min(LARGEST_PIECE, in.readableBytes()));
    remaining -= length;
    return length;
  }
}
