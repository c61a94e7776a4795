package io.arrowflux.transport.budget;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LedgerSimulationTest {
  private static final int SEEDS = Integer.getInteger("simulation.seeds", 300);
  private static final Path SOURCES = Path.of("src/main/java/io/arrowflux/transport/budget");

  @Test
  void randomCrowdsKeepTheFourRules() {
    List<String> breaches = new ArrayList<>();
    for (long seed = 0; seed < SEEDS; seed++) {
      try {
        new Simulation(seed).run();
      } catch (AssertionError breach) {
        breaches.add(breach.getMessage());
      }
    }
    assertThat(breaches).isEmpty();
  }

  /** Compiles the real source with one fault in it, and simulates that. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      bound                 | Ledger | long lent = Math.max(-loan, change); | long lent = Math.max(-loan, change); borrower = null; loan = -lent;
      no hang               | Ledger | return claim.newcomer && usedByNewcomers | return false && usedByNewcomers
      no hang               | Ledger | if (newest != null) { | if (newest == this.borrower && newest != null) {
      lawful peers are safe | Claim  | lag = 0; | lag++;
      newcomers get in      | Line   | youngestIsNext ? byAge.last() | false ? byAge.last()
      """)
  void aPlantedFaultIsCaught(
      String rule, String file, String sound, String faulty, @TempDir Path folder)
      throws Exception {
    String source = Files.readString(SOURCES.resolve(file + ".java"));
    assertThat(source).contains(sound);
    Path changed = Files.writeString(folder.resolve(file + ".java"), source.replace(sound, faulty));
    assertThat(
            ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(
                    System.out,
                    System.err,
                    "-proc:none",
                    "-cp",
                    System.getProperty("java.class.path"),
                    changed.toString()))
        .isZero();
    Constructor<?> simulation =
        new WithFault(folder).loadClass(Simulation.class.getName()).getConstructor(long.class);

    List<String> breaches = new ArrayList<>();
    for (long seed = 0;
        seed < 500 && breaches.stream().noneMatch(each -> each.startsWith(rule));
        seed++) {
      try {
        ((Runnable) simulation.newInstance(seed)).run();
      } catch (AssertionError breach) {
        breaches.add(breach.getMessage());
      }
    }

    assertThat(breaches).anyMatch(each -> each.startsWith(rule));
  }

  /** Loads this package anew, from the folder where that has a class. */
  private static final class WithFault extends ClassLoader {
    private static final String PACKAGE = Ledger.class.getPackageName() + ".";
    private final Path folder;

    WithFault(Path folder) {
      super(Ledger.class.getClassLoader());
      this.folder = folder;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      Class<?> loaded =
          name.startsWith(PACKAGE) ? findLoadedClass(name) : super.loadClass(name, resolve);
      if (loaded != null) {
        return loaded;
      }
      String file = name.substring(PACKAGE.length()) + ".class";
      try (InputStream in =
          Files.exists(folder.resolve(file))
              ? Files.newInputStream(folder.resolve(file))
              : Ledger.class.getResourceAsStream(file)) {
        byte[] bytes = in.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
