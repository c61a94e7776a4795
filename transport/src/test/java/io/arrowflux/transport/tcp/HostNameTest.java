package io.arrowflux.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.testing.Batches;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

/** Needs nothing of Netty 4.2, so that it also runs on 4.1, which checks no host name itself. */
class HostNameTest {
  private static final String PASSWORD = "changeit";
  private static final List<RecordBatch> SENT = List.of(Batches.batch(0, 10));
  @TempDir Path folder;

  @Test
  void aTrustedCertificateForThisHostIsAccepted() throws Exception {
    assertThat(downloadFromServerNamed("ip:127.0.0.1")).isEqualTo(SENT);
  }

  @Test
  void aTrustedCertificateForAnotherHostIsRefused() {
    assertThatThrownBy(() -> downloadFromServerNamed("dns:other.example"))
        .hasStackTraceContaining("No subject alternative names matching");
  }

  private List<RecordBatch> downloadFromServerNamed(String name) throws Exception {
    KeyStore store = keyStoreFor(name);
    var certificate = (X509Certificate) store.getCertificate("server");
    var key = (PrivateKey) store.getKey("server", PASSWORD.toCharArray());
    SslContext serving = SslContextBuilder.forServer(key, certificate).build();
    SslContext trusting = SslContextBuilder.forClient().trustManager(certificate).build();
    RunningServer server =
        ArrowTcp.server(TcpServer.create().host("127.0.0.1").secure(tls -> tls.sslContext(serving)))
            .send(ArrowStream.of(Batches.SCHEMA, Flux.fromIterable(SENT)))
            .bindNow();
    try {
      TcpClient tcp = TcpClient.newConnection().host("127.0.0.1").port(server.port());
      return ArrowTcp.client(tcp.secure(tls -> tls.sslContext(trusting)))
          .receive()
          .collectList()
          .block(Batches.PATIENCE);
    } finally {
      server.shutdown(Duration.ZERO).block();
    }
  }

  private KeyStore keyStoreFor(String name) throws Exception {
    Path file = folder.resolve("server.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Process process =
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                "server",
                "-dname",
                "CN=test",
                "-ext",
                "san=" + name,
                "-storepass",
                PASSWORD,
                "-keystore",
                file.toString())
            .start();
    assertThat(process.waitFor()).isZero();
    return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
  }
}
