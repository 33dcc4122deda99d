package io.offsetlab;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Code written against the last release must still compile and link. Its public and protected
 * signatures are listed in src/test/resources/released-api.txt.
 *
 * <p>At a release, write the list anew and commit it:
 *
 * <pre>
 * mvn -pl lib/core -am package -Dtest=ReleasedApiTest -Dsurefire.failIfNoSpecifiedTests=false \
 *     -Doffsetlab.writeApi=true
 * </pre>
 */
class ReleasedApiTest {
  private static final Path LIST = Path.of("src/test/resources/released-api.txt");

  /** Each line is a type's name, a colon and one fact about the type. */
  private static List<String> released;

  private static List<String> present;

  @BeforeAll
  static void readBoth() throws IOException {
    present =
        new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .withImportOption(location -> !location.contains("/io/offsetlab/internal/"))
                .importPackages("io.offsetlab")
                .stream()
                .filter(type -> type.getPackageName().equals("io.offsetlab"))
                .map(JavaClass::reflect)
                .filter(ReleasedApiTest::isVisible)
                .flatMap(type -> facts(type).map(fact -> type.getName() + ": " + fact))
                .map(line -> line.replaceAll("\\b(io\\.offsetlab|java\\.lang)\\.(?=[A-Z])", ""))
                .distinct()
                .sorted()
                .toList();
    if (Boolean.getBoolean("offsetlab.writeApi")) {
      Files.write(LIST, present);
    }
    released = Files.readAllLines(LIST);
    assertThat(released).isNotEmpty();
  }

  @Test
  void nothingHasGoneOrChanged() {
    assertThat(released.stream().filter(line -> !present.contains(line)))
        .as("released signatures that have gone or changed")
        .isEmpty();
  }

  @Test
  void noReleasedTypeGainsAnAbstractMethod() {
    assertThat(additionsToReleasedTypes().filter(line -> line.matches(".*: \\w+ abstract .*\\(.*")))
        .as("new abstract methods, which users' implementations lack")
        .isEmpty();
  }

  @Test
  void verdictGainsNoConstant() {
    assertThat(additionsToReleasedTypes().filter(line -> line.startsWith("Verdict: constant ")))
        .as("new verdicts, which users' switches do not cover")
        .isEmpty();
  }

  private static Stream<String> additionsToReleasedTypes() {
    return present.stream()
        .filter(line -> !released.contains(line))
        .filter(
            line -> {
              String type = line.substring(0, line.indexOf(':') + 1);
              return released.stream().anyMatch(old -> old.startsWith(type));
            });
  }

  private static boolean isVisible(Class<?> type) {
    return isVisible(type.getModifiers())
        && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  /** Each supertype has its own line, so that one more is an addition. */
  private static Stream<String> facts(Class<?> type) {
    Stream<String> supertypes =
        Stream.concat(
                Stream.of(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
            .filter(parent -> Objects.nonNull(parent) && parent != Object.class)
            .map(parent -> "is a " + parent.getTypeName());
    // Inherited methods count: an interface gains abstract ones from a new parent too.
    Stream<Method> inherited =
        Stream.of(type.getMethods())
            .filter(
                method ->
                    Modifier.isAbstract(method.getModifiers())
                        || method.getDeclaringClass().getName().startsWith("io.offsetlab."));
    Stream<String> members =
        Stream.of(
                Stream.of(type.getDeclaredConstructors()),
                Stream.of(type.getDeclaredMethods()),
                Stream.of(type.getDeclaredFields()),
                inherited)
            .<Member>flatMap(stream -> stream)
            .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
            .map(
                member -> member instanceof Field field ? field(field) : call((Executable) member));
    return Stream.of(Stream.of(kind(type)), supertypes, members).flatMap(stream -> stream);
  }

  private static String kind(Class<?> type) {
    int modifiers = type.getModifiers();
    if (type.isEnum()) {
      // Whether an enum is final, sealed or abstract depends on its constants' bodies.
      return modifiers(modifiers & ~(Modifier.FINAL | Modifier.ABSTRACT)) + "enum";
    }
    String kind = type.isRecord() ? "record" : "class";
    if (type.isInterface()) {
      kind = type.isAnnotation() ? "@interface" : "interface";
      modifiers &= ~(Modifier.ABSTRACT | Modifier.INTERFACE);
    }
    return (modifiers(modifiers)
            + (type.isSealed() ? "sealed " : "")
            + kind
            + " "
            + variables(type.getTypeParameters()))
        .strip();
  }

  private static String field(Field field) {
    return field.isEnumConstant()
        ? "constant " + field.getName()
        : modifiers(field.getModifiers())
            + field.getGenericType().getTypeName()
            + " "
            + field.getName();
  }

  private static String call(Executable call) {
    String parameters = names(call.getGenericParameterTypes(), ", ");
    String thrown = names(call.getGenericExceptionTypes(), ", ");
    return modifiers(call.getModifiers())
        + (call instanceof Method method && method.isDefault() ? "default " : "")
        + variables(call.getTypeParameters())
        + (call instanceof Method method
            ? method.getGenericReturnType().getTypeName() + " " + method.getName()
            : "new")
        + "("
        + (call.isVarArgs() ? parameters.replaceFirst("\\[]$", "...") : parameters)
        + ")"
        + (thrown.isEmpty() ? "" : " throws " + thrown);
  }

  /** Leaves out those, such as synchronized, that a caller cannot tell. */
  private static String modifiers(int all) {
    int shown =
        Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC | Modifier.ABSTRACT | Modifier.FINAL;
    return Modifier.toString(all & shown) + " ";
  }

  private static String variables(TypeVariable<?>[] variables) {
    return variables.length == 0
        ? ""
        : Stream.of(variables)
            .map(variable -> variable.getName() + " extends " + names(variable.getBounds(), " & "))
            .collect(joining(", ", "<", "> "));
  }

  private static String names(Type[] types, String separator) {
    return Stream.of(types).map(Type::getTypeName).collect(joining(separator));
  }
}
