package io.arrowflux.cli;

import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.TransportOptions;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.OptionalInt;
import picocli.CommandLine.Option;
import reactor.core.scheduler.Schedulers;

/** What {@code serve} and {@code echo} share: where they listen, and running until Ctrl-C. */
final class Listening {
  private final Shell shell;

  @Option(
      names = "--port",
      paramLabel = "P",
      required = true,
      converter = Numbers.Port.class,
      description = "The port to listen on; 0 takes a free one.")
  private int port;

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "The address to listen on. Default: 127.0.0.1.")
  private String host = "127.0.0.1";

  @Option(
      names = "--protocol",
      paramLabel = "tcp|http|ws|flight",
      description = "What to speak. Default: tcp.")
  private Protocol protocol = Protocol.TCP;

  Listening(Shell shell) {
    this.shell = shell;
  }

  Endpoint<ArrowServer> server(OptionalInt chunkSize, TransportOptions options) {
    return protocol.server(host, port, chunkSize, options);
  }

  boolean isOnLoopback() throws UnknownHostException {
    return InetAddress.getByName(host).isLoopbackAddress();
  }

  /** Options with which each peer's failure becomes a line on stderr, off the event loop. */
  TransportOptions options() {
    return TransportOptions.defaults()
        .withHealthPath("/healthz")
        .withErrorHandler(
            (peer, error) ->
                Schedulers.single()
                    .schedule(() -> shell.report(peer + ": " + Failures.describe(error))));
  }

  void runUntilStopped(ArrowServer server) {
    try (RunningServer running = server.bindNow()) {
      shell.print("listening on " + NetUtil.toSocketAddressString(host, running.port()));
      shell.stop().whenRaised().then(running.shutdown(StopSignal.GRACE)).block();
    }
  }
}
