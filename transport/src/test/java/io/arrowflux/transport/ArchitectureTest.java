package io.arrowflux.transport;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;

class ArchitectureTest {
  private static final String ROOT = "io.arrowflux.transport";
  private static final JavaClasses TRANSPORT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.arrowflux.transport");

  /** A package uses only those on lines above its own. */
  private static final List<List<String>> FLOORS =
      List.of(
          List.of(""),
          List.of(".signal", ".media", ".budget", ".jackson", ".micrometer"),
          List.of(".channel"),
          List.of(".guard"),
          List.of(".resume"),
          List.of(".session"),
          List.of(".tcp", ".http", ".websocket", ".flight.grpc", ".spring"),
          List.of(".flight"),
          List.of(".flight.sql"));

  @Test
  void packagesUseOnlyTheFloorsBelowThem() {
    Map<String, Integer> floors = new HashMap<>();
    FLOORS.forEach(floor -> floor.forEach(name -> floors.put(ROOT + name, FLOORS.indexOf(floor))));
    for (JavaClass user : TRANSPORT) {
      assertThat(floors).containsKey(user.getPackageName());
      for (Dependency dependency : user.getDirectDependenciesFromSelf()) {
        String used = dependency.getTargetClass().getPackageName();
        if (used.startsWith(ROOT) && !used.equals(user.getPackageName())) {
          assertThat(floors.get(used))
              .as(dependency.getDescription())
              .isLessThan(floors.get(user.getPackageName()));
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"spring, org.springframework..", "micrometer, io.micrometer.."})
  void anOptionalLibraryStaysInItsPackage(String own, String library) {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.arrowflux.transport." + own)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(library, "io.arrowflux.transport." + own)
        .check(TRANSPORT);
  }

  @Test
  void firstSignalStandsInForSwitchOnFirst() {
    noClasses().should().callMethod(Flux.class, "switchOnFirst", BiFunction.class).check(TRANSPORT);
  }

  @Test
  void onlyItsTwoAdaptersKnowEitherJackson() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.Jackson[23]")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("com.fasterxml.jackson.databind..", "tools.jackson..")
        .check(TRANSPORT);
  }
}
