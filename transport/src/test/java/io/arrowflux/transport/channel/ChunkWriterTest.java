package io.arrowflux.transport.channel;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.transport.Peer;
import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.guard.SharedLimits;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Watchdog;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import reactor.test.publisher.TestPublisher;

class ChunkWriterTest extends NetworkTest {
  private record Plain(Channel channel) implements Output {
    @Override
    public ChannelFuture write(ByteBuf bytes, boolean endsMessage) {
      return channel.write(bytes);
    }
  }

  @Test
  void anErrorThatCrossesACancellationIsNotLogged() {
    GuardedCall streams = SharedLimits.ofServer(options).open(new Peer("tcp", null), null);
    closing(streams::close);
    var output = new Plain(new EmbeddedChannel());
    TestPublisher<ByteBuffer> chunks =
        TestPublisher.createNoncompliant(TestPublisher.Violation.DEFER_CANCELLATION);

    ChunkWriter.write(chunks.flux(), output, new SourceProgress(), streams.claim())
        .subscribe()
        .dispose();
    chunks.error(new IllegalStateException("the scope ended"));

    chunks.assertCancelled();
    assertThat(Watchdog.takeFindings()).isEmpty();
  }
}
