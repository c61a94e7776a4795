package io.arrowflux;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;

class ArchitectureTest {
  /** A package uses only those on lines above its own. */
  private static final List<List<String>> ORDER =
      List.of(
          List.of(".error.internal"),
          List.of(".error"),
          List.of(".flatbuf", ".protobuf"),
          List.of(".memory"),
          List.of(".schema"),
          List.of(".value"),
          List.of(".layout"),
          List.of(".compute"),
          List.of(".expression"),
          List.of(".column"),
          List.of(".work"),
          List.of(".compression"),
          List.of(".ipc"),
          List.of(".ipc.format"),
          List.of(".ipc.framing"),
          List.of(".ipc.decode", ".ipc.encode"),
          List.of(".flux", ".file"),
          List.of(".pipeline"),
          List.of(".aggregate"),
          List.of(""),
          List.of(".rows.reflect", ".recording"),
          List.of(".rows.mapping"),
          List.of(".rows", ".arrowjava", ".kafka", ".sql", ".sql.dialect"),
          List.of(".sql.session"),
          List.of(".sql.load"),
          List.of(".jdbc", ".r2dbc"));

  private static final JavaClasses CODEC =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.arrowflux");

  @Test
  void everyPackageHasItsPlaceInTheOrder() {
    classes()
        .should()
        .resideInAnyPackage(packages(ORDER.stream().flatMap(List::stream)))
        .check(CODEC);
  }

  @Test
  void packagesUseOnlyThoseBeforeThem() {
    for (int level = 0; level < ORDER.size(); level++) {
      for (String own : ORDER.get(level)) {
        Stream<String> notBefore =
            ORDER.stream().skip(level).flatMap(List::stream).filter(other -> !other.equals(own));
        noClasses()
            .that()
            .resideInAnyPackage(packages(Stream.of(own)))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(packages(notBefore))
            .allowEmptyShould(true)
            .check(CODEC);
      }
    }
  }

  @Test
  void noPackagesFormACircle() {
    SlicesRuleDefinition.slices().matching("io.(**)").should().beFreeOfCycles().check(CODEC);
  }

  /** A static field that changes is how a singleton installs itself. */
  @Test
  void noStaticFieldChanges() {
    ArchRuleDefinition.fields().that().areStatic().should().beFinal().check(CODEC);
  }

  @Test
  void theSynchronousCoreKnowsNoReactor() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            packages(
                Stream.of(
                    "",
                    ".ipc",
                    ".flux",
                    ".pipeline",
                    ".file",
                    ".recording",
                    ".rows..",
                    ".arrowjava..",
                    ".sql..",
                    ".jdbc",
                    ".r2dbc")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("reactor..", "org.reactivestreams..")
        .check(CODEC);
  }

  @Test
  void firstSignalStandsInForSwitchOnFirst() {
    noClasses()
        .that()
        .doNotHaveSimpleName("FirstSignal")
        .should()
        .callMethod(Flux.class, "switchOnFirst", BiFunction.class)
        .check(CODEC);
  }

  @Test
  void nothingUsesNettyOrUnsafe() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.netty..", "reactor.netty..", "sun..", "jdk.internal..")
        .check(CODEC);
  }

  @ParameterizedTest
  @CsvSource({
    "arrowjava, org.apache.arrow..",
    "jdbc, javax.sql..",
    "r2dbc, io.r2dbc..",
    "kafka, org.apache.kafka..",
    "*dbc, org.springframework.."
  })
  void anOptionalLibraryStaysInItsPackage(String own, String library) {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.arrowflux." + own + "..")
        .and()
        .haveNameNotMatching(".*CallersTransaction\\$Spring.*") // every source has to call it
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CODEC);
  }

  private static String[] packages(Stream<String> suffixes) {
    return suffixes.map(suffix -> "io.arrowflux" + suffix).toArray(String[]::new);
  }
}
