package io.arrowflux.bench;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ipc.Frame;
import java.util.ArrayList;
import java.util.List;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * The peer for LZ4, since Arrow Java's is too slow to be a measure: lz4-java's native block
 * decoder. It cannot read linked blocks, so each batch's uncompressed body is given to it as one
 * block, and it writes into one reused array.
 */
@State(Scope.Benchmark)
public class Lz4BlockBenchmark {
  private final LZ4SafeDecompressor decompressor = LZ4Factory.nativeInstance().safeDecompressor();
  private final List<byte[]> blocks = new ArrayList<>();
  private byte[] output = {};

  @Setup
  public void compress(Workload workload) {
    for (Frame frame : ArrowFlux.frames(workload.chunks()).toIterable()) {
      if (frame.kind() == Frame.Kind.RECORD_BATCH) {
        byte[] body = new byte[frame.body().remaining()];
        frame.body().get(body);
        blocks.add(LZ4Factory.nativeInstance().fastCompressor().compress(body));
        output = body.length > output.length ? body : output;
      }
    }
  }

  @Benchmark
  public long peer() {
    long length = 0;
    for (byte[] block : blocks) {
      length += decompressor.decompress(block, output);
    }
    return length;
  }
}
