package io.arrowflux.transport.tcp;

import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import javax.net.ssl.SSLParameters;
import reactor.netty.ChannelPipelineConfigurer;

/**
 * Makes a TLS client check that the certificate is for the host. Netty 4.1 does not, and 4.2 does.
 */
final class HostNameCheck {
  /** One instance, since a client's connection pools are keyed by it. */
  static final ChannelPipelineConfigurer INSTALL = (observer, channel, address) -> install(channel);

  /**
   * Whether Netty is 4.2 or later, which checks by default. There, a context without the check
   * means that the user has turned it off.
   */
  private static final boolean IS_NETTYS_DEFAULT =
      Channel.class.getResource("IoHandler.class") != null;

  private HostNameCheck() {}

  private static void install(Channel channel) {
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    if (tls != null && !IS_NETTYS_DEFAULT && tls.engine().getPeerHost() != null) {
      SSLParameters parameters = tls.engine().getSSLParameters();
      if (parameters.getEndpointIdentificationAlgorithm() == null) {
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        tls.engine().setSSLParameters(parameters);
      }
    }
  }
}
