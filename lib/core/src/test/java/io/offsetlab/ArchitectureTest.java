package io.offsetlab;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each package depends only on those before it, so there is no cycle. */
class ArchitectureTest {
  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(
              location -> !location.contains("shaded") && !location.contains("/internal/agent/"))
          .importPackages("io.offsetlab");

  private static final List<String> ORDER =
      List.of(
          "support",
          "plan",
          "history",
          "verdict",
          "report",
          "journal",
          "probe",
          "shipping",
          "wire",
          "cluster",
          "subject",
          "witness",
          "run",
          "explore",
          "notebook");

  @Test
  void eachPackageDependsOnlyOnThoseBeforeIt() {
    String prefix = "io.offsetlab.internal.";
    for (var type : LIBRARY.that(resideInAPackage("..internal.."))) {
      int place = ORDER.indexOf(type.getPackageName().substring(prefix.length()));
      assertThat(place).as("the place of %s", type.getPackageName()).isNotNegative();
      assertThat(
              type.getDirectDependenciesFromSelf().stream()
                  .map(
                      dependency ->
                          dependency.getTargetClass().getBaseComponentType().getPackageName())
                  .filter(target -> target.startsWith(prefix) && !target.endsWith(".agent"))
                  .map(target -> target.substring(prefix.length())))
          .as("what %s depends on", type.getName())
          .isSubsetOf(ORDER.subList(0, place + 1));
    }
  }

  @Test
  void internalsKnowOnlyTheFacadesCallbacksAndPlainValues() {
    assertThat(
            LIBRARY.that(resideInAPackage("..internal..")).stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                .filter(target -> target.getPackageName().equals("io.offsetlab"))
                .map(target -> target.getSimpleName()))
        .isNotEmpty()
        .isSubsetOf(
            "ConsumerLoop",
            "ShareConsumerLoop",
            "ProducerLoop",
            "Work",
            "Effect",
            "Feed",
            "Step",
            "Verdict",
            "Fate",
            "Cause",
            "LabException");
  }

  @Test
  void theProbeNeedsOnlyTheJdkAndKafkaClients() {
    classes()
        .that()
        .resideInAnyPackage("..internal.probe", "..internal.journal", "..internal.history")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "java..",
            "javax.management..",
            "org.jspecify..",
            "org.apache.kafka..",
            "io.offsetlab",
            "..probe",
            "..journal",
            "..history",
            "..plan",
            "..support",
            "..agent",
            "")
        .check(LIBRARY);
  }

  @Test
  void verdictsAndReportsNeedNoKafka() {
    noClasses()
        .that()
        .resideInAnyPackage("..history", "..verdict", "..report")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.kafka..")
        .check(LIBRARY);
  }

  @Test
  void thePublicApiShowsNoInternalType() {
    List<String> leaks =
        LIBRARY.stream()
            .filter(
                type ->
                    type.getPackageName().equals("io.offsetlab")
                        && Modifier.isPublic(type.reflect().getModifiers()))
            .flatMap(
                type ->
                    Stream.<Executable>concat(
                        Stream.of(type.reflect().getMethods()),
                        Stream.of(type.reflect().getConstructors())))
            .map(Executable::toGenericString)
            .filter(signature -> signature.contains(".internal."))
            .toList();
    assertThat(leaks).isEmpty();
  }
}
