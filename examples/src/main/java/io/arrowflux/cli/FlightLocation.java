package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.Resumable;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.flight.ArrowFlight;
import io.arrowflux.transport.flight.FlightClient;
import io.arrowflux.transport.flight.FlightDescriptor;
import io.arrowflux.transport.flight.FlightEndpoint;
import io.arrowflux.transport.flight.FlightInfo;
import io.arrowflux.transport.flight.Payload;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import picocli.CommandLine.TypeConversionException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;

/** A flight, named by the URL's path, or a part of one, named by {@code ?ticket=TEXT}. */
record FlightLocation(Url url, Request request) implements Location {
  private static final String TICKET = "ticket=";

  FlightLocation {
    String query = url.address().getRawQuery();
    if (!url.scheme().matches("grpc(\\+tcp|\\+tls)?")
        || (query != null && !query.startsWith(TICKET))) {
      throw new TypeConversionException(
          "expected grpc[+tls]://HOST:PORT with a path or ?ticket=TEXT but was '" + url + "'");
    }
  }

  @Override
  public Location asking(Request other) {
    return new FlightLocation(url, other);
  }

  @Override
  public <T> Flux<T> read(Reading reading, Function<ArrowStream, Publisher<T>> scope) {
    return reader(reading).flatMapMany(client -> request.receive(flightOf(client), scope));
  }

  @Override
  public Resumable resumable(Reading reading) {
    return new Resumable() {
      @Override
      public <T> Flux<T> read(
          Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope) {
        return reader(reading)
            .flatMapMany(client -> request.resumable(flightOf(client)).read(from, scope));
      }
    };
  }

  @Override
  public Flux<Frame> frames() {
    return reader(Reading.DEFAULT).flatMapMany(client -> flightOf(client).receiveFrames());
  }

  @Override
  public Mono<Void> write(ArrowStream stream, EncodeOptions options) {
    return client(OptionalInt.empty(), TransportOptions.defaults().withEncoding(options))
        .flatMap(client -> client.flight(descriptor()).send(stream));
  }

  /** The result of a query to this server. */
  Source query(String sql) {
    return new Source() {
      @Override
      public <T> Flux<T> read(Reading reading, Function<ArrowStream, Publisher<T>> scope) {
        return reader(reading).flatMapMany(client -> client.sql().query(sql, scope));
      }
    };
  }

  @Override
  public Optional<String> origin() {
    return Optional.of(url.origin());
  }

  @Override
  public String toString() {
    return url.toString();
  }

  private Mono<FlightClient> reader(Reading reading) {
    return client(reading.chunkSize(), request.transport().withDecoding(reading.options()));
  }

  private Mono<FlightClient> client(OptionalInt chunkSize, TransportOptions options) {
    HttpClient http =
        HttpClient.create()
            .doOnChannelInit(ChunkCutter.installer(chunkSize))
            .headers(headers -> headers.add(request.headers()));
    FlightClient client =
        ArrowFlight.client(http, url.scheme() + "://" + url.address().getRawAuthority(), options);
    Login login = url.login();
    return login == null || request.headers().contains(HttpHeaderNames.AUTHORIZATION)
        ? Mono.just(client)
        : client.logIn(login.user(), login.password());
  }

  private ArrowClient flightOf(FlightClient client) {
    String query = url.address().getRawQuery();
    if (query == null) {
      return client.flight(descriptor());
    }
    Payload ticket = Payload.of(Url.unescape(query.substring(TICKET.length())));
    return client.flight(FlightInfo.of(descriptor(), null, List.of(FlightEndpoint.of(ticket))));
  }

  private FlightDescriptor descriptor() {
    return FlightDescriptor.path(
        Stream.of(url.address().getRawPath().split("/", -1))
            .filter(name -> !name.isEmpty())
            .map(Url::unescape)
            .toList());
  }
}
