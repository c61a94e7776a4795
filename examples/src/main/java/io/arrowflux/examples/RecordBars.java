package io.arrowflux.examples;

import static io.arrowflux.column.Expr.col;

import io.arrowflux.Resumable;
import io.arrowflux.parquet.Parquet;
import io.arrowflux.recording.Recording;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.tcp.ArrowTcp;
import java.nio.file.Path;
import reactor.netty.http.server.HttpServer;
import reactor.netty.tcp.TcpClient;

/**
 * Records a feed's large trades as one-minute bars in Parquet, and serves the bars. The feed's
 * server, this program and its clients may each be killed and started again, and no bar is lost or
 * repeated.
 */
public final class RecordBars {
  private RecordBars() {}

  /**
   * Arguments: the TCP port of a resumable feed of trades (a live one, or a file), the folder, and
   * the HTTP port to listen on.
   */
  public static void main(String[] args) {
    ArrowClient feed =
        ArrowTcp.client(TcpClient.create().host("127.0.0.1").port(Integer.parseInt(args[0])));
    Path folder = Path.of(args[1]);
    HttpServer http = HttpServer.create().host("127.0.0.1").port(Integer.parseInt(args[2]));

    Resumable bars =
        feed.resuming()
            .computed("bars-v1", trades -> Candles.bars(trades.filter(col("qty").ge(100))));
    Recording recording =
        Recording.in(folder).withFormat(Parquet.defaults()).withRowsPerFile(1_000);
    try (RunningServer server =
        ArrowHttp.server(http).sendResumable(recording.following()).bindNow()) {
      recording.append(bars).blockLast();
      server.onDispose().block();
    }
  }
}
