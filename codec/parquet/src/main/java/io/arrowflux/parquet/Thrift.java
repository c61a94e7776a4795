package io.arrowflux.parquet;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TEndpointTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/** Reads and writes Parquet's structures. No length in them can exceed the bytes at hand. */
final class Thrift {
  private Thrift() {}

  /**
   * Fills a structure, and returns how many bytes it took.
   *
   * @throws ArrowException if the bytes are too few, or no such structure
   */
  static int read(TBase<?, ?> structure, Bytes bytes, String what) {
    try {
      var input = new ByteArrayInputStream(bytes.array(), bytes.start(), bytes.length());
      structure.read(
          new TCompactProtocol(
              new Streams(input, new ByteArrayOutputStream(0)), bytes.length(), bytes.length()));
      return bytes.length() - input.available();
    } catch (TException
        | RuntimeException
        | StackOverflowError e) { // Thrift skips unknown fields by recursion
      throw new ArrowException(ArrowException.Kind.MALFORMED, what + " is damaged", e);
    }
  }

  static Bytes write(TBase<?, ?> structure) {
    var bytes = new ByteArrayOutputStream();
    try {
      structure.write(
          new TCompactProtocol(new Streams(new ByteArrayInputStream(new byte[0]), bytes)));
    } catch (TException e) {
      throw new IllegalStateException(e);
    }
    return Bytes.of(bytes.toByteArray());
  }

  /** Thrift's own transport for streams would need a logging library. */
  private static final class Streams extends TEndpointTransport {
    private final ByteArrayInputStream input;
    private final ByteArrayOutputStream output;

    Streams(ByteArrayInputStream input, ByteArrayOutputStream output) throws TTransportException {
      super(new TConfiguration());
      this.input = input;
      this.output = output;
    }

    @Override
    public int read(byte[] to, int at, int length) {
      return input.read(to, at, length);
    }

    @Override
    public void write(byte[] from, int at, int length) {
      output.write(from, at, length);
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void open() {}

    @Override
    public void close() {}
  }
}
