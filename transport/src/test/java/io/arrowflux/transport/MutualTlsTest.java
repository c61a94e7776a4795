package io.arrowflux.transport;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static io.arrowflux.transport.testing.Batches.stream;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Certificates;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import java.util.List;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.Exceptions;

class MutualTlsTest extends NetworkTest {
  /** In TLS 1.3 a client's handshake ends before the server has judged it. */
  @ParameterizedTest
  @EnumSource(names = {"TCP_TLS13", "TCP_TLS12", "HTTPS"})
  void aClientWithNoCertificateIsToldOfNoSuccess(Wire wire) throws Exception {
    int port = start(wire.server(options).receive(Outcome.into(outcomes)));
    ArrowClient stranger = wire.client(port, options, Certificates::anonymousClient);

    assertThatThrownBy(() -> stranger.send(stream(Batches.list(1, 100))).block(PATIENCE))
        .extracting(Exceptions::unwrap)
        .isInstanceOfAny(TransportException.class, SSLHandshakeException.class);

    List<RecordBatch> welcome = Batches.list(2, 100);
    wire.client(port).send(stream(welcome)).block(PATIENCE);
    outcomes.take().assertIs(welcome);
  }
}
