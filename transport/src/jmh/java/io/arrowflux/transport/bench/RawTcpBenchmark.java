package io.arrowflux.transport.bench;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelOption;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import reactor.core.publisher.Flux;
import reactor.netty.DisposableServer;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

/** The network's limit: as many bytes, sent from one direct buffer and only counted on arrival. */
@State(Scope.Benchmark)
public class RawTcpBenchmark {
  private static final int WRITE_BYTES = 64 << 10;
  private static final int LARGEST_READ = 1 << 20;

  @Param("")
  public String file = "";

  private DisposableServer server;
  private TcpClient client;

  @Setup
  public void start() throws IOException {
    int writes = (int) (Files.size(Path.of(file)) / WRITE_BYTES);
    ByteBuffer chunk = ByteBuffer.allocateDirect(WRITE_BYTES);
    Flux<ByteBuf> bytes = Flux.range(0, writes).map(write -> Unpooled.wrappedBuffer(chunk));
    server =
        TcpServer.create()
            .host(TcpBenchmark.HOST)
            .port(0)
            .handle((in, out) -> out.send(bytes, write -> false))
            .bindNow();
    client =
        TcpClient.newConnection()
            .host(TcpBenchmark.HOST)
            .port(server.port())
            .option(
                ChannelOption.RECVBUF_ALLOCATOR,
                new AdaptiveRecvByteBufAllocator(WRITE_BYTES, WRITE_BYTES, LARGEST_READ));
  }

  @TearDown
  public void stop() {
    server.disposeNow();
  }

  @Benchmark
  public long download() {
    return client
        .connect()
        .flatMap(
            connection ->
                connection
                    .inbound()
                    .receive()
                    .reduce(0L, (sum, read) -> sum + read.readableBytes()))
        .block();
  }
}
