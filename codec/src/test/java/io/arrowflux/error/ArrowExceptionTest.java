package io.arrowflux.error;

import static io.arrowflux.error.ArrowException.Kind.MALFORMED;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ArrowExceptionTest {
  private final ArrowException fault = MALFORMED.because("%d is wrong", 7);

  @Test
  void hasNoPlaceAtFirst() {
    assertThat(fault).hasMessage("malformed: 7 is wrong");
    assertThat(fault.byteOffset()).isEmpty();
    assertThat(fault.messageIndex()).isEmpty();
    assertThat(fault.fieldPath()).isEmpty();
  }

  @Test
  void saysWhereAndKeepsTheFirstPlace() {
    ArrowException located = fault.inField("x").inField("a").inMessage(2, 1L << 40).inMessage(9, 9);

    assertThat(located)
        .hasMessage("malformed: 7 is wrong (field \"a.x\", message 2 at byte 1099511627776)");
    assertThat(located.fieldPath()).containsExactly("a", "x");
    assertThat(located.messageIndex()).hasValue(2);
    assertThat(located.getStackTrace()).isEqualTo(fault.getStackTrace());
  }

  @Test
  void escapesWhatCouldForgeALogLineOrSteerATerminal() {
    ArrowException hostile =
        MALFORMED.because("%s", "a\r\nb\u001b[2J").inField("\u202e\u2028\ud83d é😀");

    assertThat(hostile)
        .hasMessage("malformed: a\\r\\nb\\u001b[2J (field \"\\u202e\\u2028\\ud83d é😀\")");
  }

  @Test
  void staysShortWhateverTheInputHolds() {
    ArrowException huge = MALFORMED.because("%s; the advice", "x".repeat(1 << 20)).inField("inner");
    for (int depth = 0; depth < 64; depth++) {
      huge = huge.inField("n".repeat(10_000));
    }

    assertThat(huge.getMessage()).hasSizeLessThan(6000).contains("the advice", ".inner\"");
    assertThat(huge.fieldPath().get(0)).hasSize(10_000);
  }
}
