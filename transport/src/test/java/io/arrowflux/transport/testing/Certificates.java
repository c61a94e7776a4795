package io.arrowflux.transport.testing;

import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.UncheckedIOException;
import javax.net.ssl.SSLException;

/** An authority made for this run, and TLS contexts with certificates that it has signed. */
public final class Certificates {
  private static final ApplicationProtocolConfig HTTP2 =
      new ApplicationProtocolConfig(
          ApplicationProtocolConfig.Protocol.ALPN,
          ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
          ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
          "h2");
  private static final X509Bundle AUTHORITY;
  private static final X509Bundle SERVER;
  private static final X509Bundle CLIENT;

  static {
    try {
      AUTHORITY =
          new CertificateBuilder()
              .subject("CN=authority")
              .setIsCertificateAuthority(true)
              .buildSelfSigned();
      SERVER =
          new CertificateBuilder()
              .subject("CN=server")
              .addSanIpAddress(Wire.HOST)
              .buildIssuedBy(AUTHORITY);
      CLIENT = new CertificateBuilder().subject("CN=client").buildIssuedBy(AUTHORITY);
    } catch (Exception e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  private Certificates() {}

  /** Demands a certificate of each client. */
  public static SslContext server(String protocol) {
    return build(
        SslContextBuilder.forServer(SERVER.getKeyPair().getPrivate(), SERVER.getCertificate())
            .clientAuth(ClientAuth.REQUIRE)
            .protocols(protocol));
  }

  public static SslContext client() {
    return build(
        SslContextBuilder.forClient()
            .keyManager(CLIENT.getKeyPair().getPrivate(), CLIENT.getCertificate()));
  }

  public static SslContext http2Server() {
    return build(
        SslContextBuilder.forServer(SERVER.getKeyPair().getPrivate(), SERVER.getCertificate())
            .applicationProtocolConfig(HTTP2));
  }

  public static SslContext http2Client() {
    return build(SslContextBuilder.forClient().applicationProtocolConfig(HTTP2));
  }

  public static SslContext anonymousClient() {
    return build(SslContextBuilder.forClient());
  }

  private static SslContext build(SslContextBuilder context) {
    try {
      return context.trustManager(AUTHORITY.getCertificate()).build();
    } catch (SSLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
