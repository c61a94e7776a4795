package io.arrowflux.transport.flight;

import io.arrowflux.transport.flight.grpc.ClientStream;
import io.arrowflux.transport.flight.grpc.GrpcHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http2.Http2Error;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells from a response's headers and trailers how its call went. */
record Answer(Location location, CallOptions options) implements ClientStream.Judge {
  @Override
  public @Nullable Throwable onHead(HttpResponse head) {
    HttpHeaders headers = head.headers();
    if (headers.contains(GrpcHeaders.STATUS)) {
      return tell(options.onHeaders(), headers);
    } else if (!head.status().equals(HttpResponseStatus.OK) || !GrpcHeaders.isGrpc(headers)) {
      return refused(
          FlightStatus.ofHttp(head.status().code()),
          location + " answered " + head.status() + ", and not as a gRPC server");
    } else if (!GrpcHeaders.hasKnownEncoding(headers)) {
      return refused(FlightStatus.INTERNAL, "the server compresses messages with other than gzip");
    }
    return tell(options.onHeaders(), headers);
  }

  @Override
  public @Nullable Throwable onTrailers(HttpHeaders trailers) {
    Throwable ofListener = tell(options.onTrailers(), trailers);
    String status = trailers.get(GrpcHeaders.STATUS);
    if (status == null) {
      return refused(FlightStatus.INTERNAL, "the answer ends without a status");
    }
    return status.equals("0")
        ? ofListener
        : FlightException.fromPeer(
            FlightStatus.ofCode(status),
            GrpcHeaders.messageOf(trailers),
            FlightHeaders.of(trailers));
  }

  @Override
  public Throwable onLoss(@Nullable Http2Error reset, @Nullable Throwable cause) {
    if (reset != null) {
      return FlightException.lost(
          FlightStatus.ofReset(reset), "the server reset the call with " + reset, cause);
    }
    String why = cause == null || cause.getMessage() == null ? "" : ": " + cause.getMessage();
    return FlightException.lost(
        FlightStatus.UNAVAILABLE, "the connection to " + location + " failed" + why, cause);
  }

  @Override
  public Throwable onRefusal(@Nullable Throwable cause) {
    return FlightException.unprocessed(
        location + " turned the call down" + (cause == null ? "" : ": " + cause.getMessage()),
        cause);
  }

  @Override
  public Throwable onOversizedHeaders(long bytes, long limit) {
    return refused(
        FlightStatus.RESOURCE_EXHAUSTED,
        "the headers have %d bytes, and %s takes %d".formatted(bytes, location, limit));
  }

  private static FlightException refused(FlightStatus status, String why) {
    return FlightException.fromPeer(status, why, FlightHeaders.EMPTY);
  }

  private @Nullable Throwable tell(Consumer<FlightHeaders> listener, HttpHeaders headers) {
    try {
      FlightHeaders own = FlightHeaders.of(headers);
      if (options.trusted().contains(location)) {
        options.state().note(own, location);
      }
      listener.accept(own);
      return null;
    } catch (RuntimeException e) {
      return e;
    }
  }
}
