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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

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
              return interval == null
                  ? source.read(parse(asked), (first, stream) -> out.apply(placed(first, stream)))
                  : toOwnClient(source, parse(asked), interval, context, out);
            });
  }

  /** A client that asks for heartbeats knows all of the protocol. */
  private static Flux<Void> toOwnClient(
      Resumable source,
      Position from,
      Duration interval,
      ContextView context,
      Function<ArrowStream, Mono<Void>> out) {
    var answered = new AtomicBoolean();
    return source
        .read(
            from,
            (first, stream) -> {
              answered.set(true);
              return out.apply(
                  Heartbeats.in(SourceFault.toldIn(placed(first, stream)), interval)
                      .transform(all -> ReaderPulse.during(all, context, false, interval)));
            })
        .onErrorResume(
            error -> !answered.get() && SourceFault.needsTelling(error),
            fault -> out.apply(SourceFault.inPlaceOfStream(fault)));
  }

  private static ArrowStream placed(Position first, ArrowStream stream) {
    return ArrowStream.of(
        ResumeProtocol.adding(stream.schema(), ResumeProtocol.POSITION, first), stream.batches());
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
