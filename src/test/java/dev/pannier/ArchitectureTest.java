package dev.pannier;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.pannier");

  @Test
  void dependenciesPointOneWay() {
    slices().matching("dev.pannier.(**)").should().beFreeOfCycles().check(SOURCE);
  }

  @Test
  void theCoreKnowsNothingOfCamel() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "..pannier.collect..",
            "..pannier.shape..",
            "..pannier.load..",
            "..pannier.warehouse..",
            "..pannier.format..",
            "..pannier.config..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.camel..")
        .check(SOURCE);
  }

  @Test
  void shapingDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage("..pannier.shape..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql..", "java.nio.file..", "java.net..")
        .check(SOURCE);
  }

  @Test
  void collectingAndLoadingKnowNoParticularWarehouse() {
    noClasses()
        .that()
        .resideInAnyPackage("..pannier.collect..", "..pannier.load..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "..warehouse.duckdb..", "..warehouse.postgres..", "org.duckdb..", "org.postgresql..")
        .check(SOURCE);
  }
}
