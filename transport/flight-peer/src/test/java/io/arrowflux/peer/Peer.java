package io.arrowflux.peer;

import java.io.OutputStream;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightServer;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.auth2.BasicCallHeaderAuthenticator;
import org.apache.arrow.flight.auth2.GeneratedBearerTokenAuthenticator;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/**
 * With {@code server} or {@code sql}, prints its port and serves until stdin ends. With {@code
 * client PORT}, makes each call and checks its answer.
 */
public final class Peer {
  static final BufferAllocator MEMORY = new RootAllocator();
  static final String HOST = "127.0.0.1";

  private Peer() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments[0].equals("client")) {
      Calls.check(Integer.parseInt(arguments[1]));
      System.exit(0);
    }
    var logins =
        new BasicCallHeaderAuthenticator(
            (user, password) -> {
              if (!password.equals("secret")) {
                throw CallStatus.UNAUTHENTICATED.toRuntimeException();
              }
              return () -> user;
            });
    FlightServer server =
        FlightServer.builder(
                MEMORY,
                Location.forGrpcInsecure(HOST, 0),
                arguments[0].equals("sql") ? new H2Producer() : new Numbers())
            .headerAuthenticator(new GeneratedBearerTokenAuthenticator(logins))
            .build()
            .start();
    System.out.println(server.getPort());
    System.in.transferTo(OutputStream.nullOutputStream());
    System.exit(0);
  }

  static ArrowBuf buffer(byte[] bytes) {
    ArrowBuf buffer = MEMORY.buffer(bytes.length);
    buffer.writeBytes(bytes);
    return buffer;
  }

  static byte[] bytes(ArrowBuf buffer) {
    byte[] bytes = new byte[(int) buffer.readableBytes()];
    buffer.getBytes(buffer.readerIndex(), bytes);
    return bytes;
  }
}
