package io.arrowflux.transport.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/** A plain socket that starts a call of any transport, and then does as the test says. */
public final class RawPeer implements Closeable {
  private static final int SMALL_RECEIVE_BUFFER = 4 << 10;
  private static final String UPGRADE =
      """
      GET / HTTP/1.1\r
      Host: test\r
      Connection: Upgrade\r
      Upgrade: websocket\r
      Sec-WebSocket-Version: 13\r
      Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r
      \r
      """;

  private static final String HTTP2_PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
  private static final String HTTP2_GET =
      "00000604000000000000047fff0000" // SETTINGS: a stream's window of 2 GiB
          + "0000040800000000007ff00000" // WINDOW_UPDATE: the connection's likewise
          + "000006010500000001828684410178"; // HEADERS: GET http://x/
  private static final String HTTP2_UNKNOWN_FRAME = "000000ff0000000000";

  private final Socket socket = new Socket();

  private RawPeer(int port) throws IOException {
    socket.setReceiveBufferSize(SMALL_RECEIVE_BUFFER);
    socket.setSoLinger(true, 0);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
  }

  /** Connects, and says nothing. */
  public static RawPeer silent(int port) throws IOException {
    return new RawPeer(port);
  }

  /** Asks for a stream, and never reads it. */
  public static RawPeer downloading(Wire wire, int port) throws IOException {
    if (wire == Wire.HTTP2) {
      return new RawPeer(port).say(HTTP2_PREFACE).send(HexFormat.of().parseHex(HTTP2_GET));
    }
    return new RawPeer(port)
        .say(
            switch (wire) {
              case TCP -> "";
              case WEBSOCKET -> UPGRADE;
              default -> "GET / HTTP/1.1\r\nHost: test\r\n\r\n";
            });
  }

  /** Announces an upload of so many bytes, which {@link #send} then gives. */
  public static RawPeer uploading(Wire wire, int port, int length) throws IOException {
    var peer = new RawPeer(port);
    if (wire == Wire.WEBSOCKET) {
      peer.say(UPGRADE).skipHeaders();
      // One binary frame, whose mask of zeros changes nothing.
      return peer.send(ByteBuffer.allocate(14).putShort((short) 0x82ff).putLong(length).array());
    }
    return wire == Wire.TCP
        ? peer
        : peer.say("POST / HTTP/1.1\r\nHost: test\r\nContent-Length: " + length + "\r\n\r\n");
  }

  public RawPeer send(byte[] bytes) throws IOException {
    return send(bytes, 0, bytes.length);
  }

  public RawPeer send(byte[] bytes, int from, int to) throws IOException {
    socket.getOutputStream().write(bytes, from, to - from);
    return this;
  }

  /** Finds out by sending a frame that HTTP/2 ignores. */
  public boolean hasLostItsHttp2Connection() {
    try {
      send(HexFormat.of().parseHex(HTTP2_UNKNOWN_FRAME));
      return false;
    } catch (IOException reset) {
      return true;
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private RawPeer say(String text) throws IOException {
    return send(text.getBytes(UTF_8));
  }

  private void skipHeaders() throws IOException {
    socket.setSoTimeout((int) Batches.PATIENCE.toMillis());
    for (int last = 0; last != 0x0d0a0d0a; ) {
      int next = socket.getInputStream().read();
      if (next < 0) {
        throw new IOException("the server closed");
      }
      last = last << Byte.SIZE | next;
    }
  }
}
