package io.arrowflux.cli;

import io.arrowflux.transport.tcp.ArrowTcp;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import reactor.netty.tcp.TcpServer;

@Command(name = "echo", description = "Decode each TCP client's stream, and send it back.")
final class EchoCommand implements Runnable {
  @Mixin private final Listening listening;
  @Mixin private final CopyOptions options = new CopyOptions();

  EchoCommand(Shell shell) {
    listening = new Listening(shell);
  }

  @Override
  public void run() {
    Reading reading = options.reading();
    TcpServer tcp =
        TcpServer.create()
            .host(listening.host())
            .port(listening.port())
            .doOnChannelInit(ChunkCutter.installer(reading.chunkSize()));
    var transport =
        listening.options().withDecoding(reading.options()).withEncoding(options.encoding());
    listening.runUntilStopped(ArrowTcp.server(tcp, transport).exchange(options::reshape));
  }
}
