package io.arrowflux.transport;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses TRANSPORT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.arrowflux.transport");

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.arrowflux.(**)").should().beFreeOfCycles().check(TRANSPORT);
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
}
