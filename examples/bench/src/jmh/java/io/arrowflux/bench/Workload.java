package io.arrowflux.bench;

import io.arrowflux.ArrowMessages;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import reactor.core.publisher.Flux;

/** One stream's bytes, given alike to both sides of a comparison. */
@State(Scope.Benchmark)
public class Workload {
  private static final int CHUNK_BYTES = 64 << 10;

  @Param("")
  public String file = "";

  ByteBuffer bytes = ByteBuffer.allocate(0);
  Probe probe = new Probe(0);
  private List<ByteBuffer> chunks = List.of();

  @Setup
  public void load() throws IOException {
    bytes = ByteBuffer.wrap(Files.readAllBytes(path()));
    probe = Probe.of(ArrowMessages.decodeSchema(bytes));
    chunks = cut(bytes);
  }

  Flux<ByteBuffer> chunks() {
    return Flux.fromIterable(chunks);
  }

  Path path() {
    return Path.of(file);
  }

  private static List<ByteBuffer> cut(ByteBuffer bytes) {
    List<ByteBuffer> chunks = new ArrayList<>();
    for (int at = 0; at < bytes.limit(); at += CHUNK_BYTES) {
      chunks.add(bytes.slice(at, Math.min(CHUNK_BYTES, bytes.limit() - at)));
    }
    return chunks;
  }
}
