package io.arrowflux.transport.resume;

import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.Resumable;
import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.IncomingCall;
import io.arrowflux.transport.channel.Pulse;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import reactor.core.publisher.Flux;

/**
 * The server's end of a resumable download. A caller who names no position gets the plain stream.
 */
public final class ServedDownload {
  private ServedDownload() {}

  public static ArrowSource of(Resumable source) {
    Objects.requireNonNull(source, "source");
    return out ->
        Flux.deferContextual(
            context -> {
              Map<String, String> headers = context.get(IncomingCall.class).headers();
              String asked = headers.get(ResumeProtocol.POSITION_HEADER);
              if (asked == null) {
                return source.read(Position.START, (first, stream) -> out.apply(stream));
              }
              Duration interval = Pulse.parseInterval(headers.get(ResumeProtocol.HEARTBEAT_HEADER));
              return source.read(
                  parse(asked),
                  (first, stream) -> {
                    ArrowStream placed =
                        ArrowStream.of(
                            ResumeProtocol.adding(stream.schema(), ResumeProtocol.POSITION, first),
                            stream.batches());
                    return out.apply(
                        interval == null
                            ? placed
                            : Heartbeats.in(placed, interval)
                                .transform(
                                    all -> ReaderPulse.during(all, context, false, interval)));
                  });
            });
  }

  private static Position parse(String asked) {
    try {
      return Position.parse(asked);
    } catch (ArrowException e) {
      throw ArrowException.Kind.GONE.because(
          "\"%.250s\" is no position; expected name:row or start", asked);
    }
  }
}
