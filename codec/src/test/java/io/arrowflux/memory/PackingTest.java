package io.arrowflux.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackingTest {
  @Test
  void smallBuffersShareOneArrayOfTheirPaddedLengths() {
    List<BytesBuilder> builders =
        IntStream.of(3, 0, 64, Packing.SMALL_BYTES + 1, 65)
            .mapToObj(PackingTest::counting)
            .toList();

    List<Bytes> packed = Packing.pack(finish -> builders.stream().map(finish::apply).toList());

    for (int i = 0; i < packed.size(); i++) {
      assertThat(packed.get(i).toArray()).isEqualTo(builders.get(i).snapshot().toArray());
    }
    assertThat(packed.get(0).isFollowedBy(3, 61, packed.get(2))).isTrue();
    assertThat(packed.get(2).isFollowedBy(64, 0, packed.get(4))).isTrue();
    assertThat(packed.stream().map(bytes -> bytes.toArrayBacked().capacity()))
        .containsExactly(256, 0, 256, Packing.SMALL_BYTES + 64, 256);
  }

  @Test
  void otherBytesBetweenTwoBuffersAreNotTakenForPadding() {
    Bytes body = Bytes.of(new byte[] {1, 0, 9, 0, 2});

    assertThat(body.slice(0, 1).isFollowedBy(1, 3, body.slice(4, 1))).isFalse();
    assertThat(body.slice(2, 1).isFollowedBy(1, 1, body.slice(4, 1))).isTrue();
  }

  private static BytesBuilder counting(int length) {
    var builder = new BytesBuilder();
    IntStream.rangeClosed(1, length).forEach(builder::appendByte);
    return builder;
  }
}
