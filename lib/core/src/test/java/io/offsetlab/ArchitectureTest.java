package io.offsetlab;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Data flows one way: cluster, experiment, history, verdict, report. */
class ArchitectureTest {
  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(
              location -> !location.contains("shaded") && !location.contains("/internal/agent/"))
          .importPackages("io.offsetlab");

  @ParameterizedTest(name = "{0} touches only {1}")
  @CsvSource({
    "support, ''",
    "journal, ''",
    "child, journal agent",
    "cluster, support",
    "shipping, support child",
    "plan, support journal child",
    "history, support journal",
    "experiment, support journal child agent cluster shipping plan history",
    "verdict, support journal history",
    "report, support journal history verdict",
    "notebook, support journal history experiment report"
  })
  void eachPackageTouchesOnlyThoseBeforeIt(String name, String allowed) {
    Set<String> names = new HashSet<>(List.of(allowed.split(" ")));
    names.add(name);
    Set<String> touched = new TreeSet<>();
    LIBRARY.stream()
        .filter(type -> type.getPackageName().equals("io.offsetlab.internal." + name))
        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
        .map(dependency -> dependency.getTargetClass().getBaseComponentType().getPackageName())
        .filter(target -> target.startsWith("io.offsetlab.internal."))
        .forEach(target -> touched.add(target.substring("io.offsetlab.internal.".length())));
    assertThat(touched).isNotEmpty().isSubsetOf(names);
  }

  @Test
  void theChildKnowsOnlyKafkaClientsAndTheJournal() {
    classes()
        .that()
        .resideInAPackage("..internal.child")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "java..",
            "org.jspecify..",
            "org.apache.kafka..",
            "io.offsetlab",
            "..internal.child",
            "..internal.journal",
            "..internal.agent",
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
