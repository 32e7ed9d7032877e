package dev.wasserstein;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** Each row uses only itself and the rows above it. */
  private static final List<String> ROWS =
      List.of(
          "internal.util internal.compute",
          "measure",
          "transport internal.geometry internal.simplex internal.entropic",
          "internal.nn",
          "smooth internal.lattice internal.bounds internal.sobolev internal.resampling",
          "internal.cylinder internal.export",
          "data internal.layout internal.table internal.image internal.codec",
          "internal.training internal.basis internal.ridge internal.kernel internal.blend internal.potential internal.search",
          "model internal.model regression classification anomaly search");

  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.wasserstein");

  private static String[] listPackages(List<String> rows) {
    return rows.stream()
        .flatMap(row -> Stream.of(row.split(" ")))
        .map(name -> "dev.wasserstein." + name)
        .toArray(String[]::new);
  }

  @Test
  void eachRowUsesOnlyThoseAboveIt() {
    for (int row = 1; row < ROWS.size(); row++) {
      noClasses()
          .that()
          .resideInAnyPackage(listPackages(ROWS.subList(0, row)))
          .or()
          .resideInAPackage("dev.wasserstein")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(listPackages(ROWS.subList(row, ROWS.size())))
          .check(LIBRARY);
    }
  }

  @Test
  void everyPackageHasARow() {
    assertThat(LIBRARY.stream().map(JavaClass::getPackageName).distinct())
        .isSubsetOf(
            Stream.concat(
                    Stream.of(listPackages(ROWS)),
                    Stream.of(
                        "dev.wasserstein",
                        "dev.wasserstein.internal",
                        "dev.wasserstein.internal.protos"))
                .toList());
  }

  @Test
  void measuresTransportAndSmoothingNeedNothingOfTribuo() {
    noClasses()
        .that()
        .resideInAnyPackage(listPackages(ROWS.subList(1, 5)))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.tribuo..")
        .check(LIBRARY);
  }

  @Test
  void onlyTheExportPackageWritesOnnxNodes() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.wasserstein.internal.export")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(".*(NodeProto|ONNXOperators?)")
        .check(LIBRARY);
  }

  @Test
  void theLibraryPrintsNothing() {
    NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(LIBRARY);
  }
}
