package io.arrowflux.modules;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The other tests run on the class path. */
class ModulePathTest {
  private static final Predicate<String> IS_REQUIRED =
      Pattern.compile(
              "(classes|(arrowflux-(codec|transport)|netty-(?!pki)|reactor-(core|netty)|reactive-streams"
                  + "|zstd-jni|lz4-java|jspecify).*)")
          .asMatchPredicate();

  @Test
  @Timeout(120)
  void eachTransportWorksWithOnlyWhatTheModuleRequires() throws Exception {
    String modulePath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(entry -> IS_REQUIRED.test(new File(entry).getName()))
            .collect(Collectors.joining(File.pathSeparator));

    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--module-path=" + modulePath,
                "--add-modules=io.arrowflux.transport",
                "--class-path="
                    + Path.of(
                        RoundTrips.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI()),
                RoundTrips.class.getName())
            .redirectErrorStream(true)
            .start();

    assertThat(java.inputReader().lines()).contains("3000 rows through io.arrowflux.transport");
    assertThat(java.waitFor()).isZero();
  }
}
