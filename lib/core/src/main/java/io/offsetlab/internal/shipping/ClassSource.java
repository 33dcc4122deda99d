package io.offsetlab.internal.shipping;

import io.offsetlab.internal.support.Jvm;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

/**
 * Reads the user's class files, with references brought up to date.
 *
 * <p>JShell wraps each declaration in a class, such as REPL.$JShell$12, and a redeclaration makes a
 * new generation of it: $12B, $12C. A lambda that is already in a variable goes on calling the old
 * one, so its references are rebound to the latest.
 */
final class ClassSource {
  private static final Pattern WRAPPER = Pattern.compile("(REPL/\\$JShell\\$\\d+)([A-Z]*)(\\$.*)?");

  /** A declaration that fails to compile uses up a generation and leaves no class. */
  private static final int LONGEST_GAP = 40;

  private final Set<ClassLoader> loaders = new LinkedHashSet<>();
  private final Map<String, Optional<ClassFile>> locations = new HashMap<>();
  private final Map<String, String> latest = new HashMap<>();
  private final Map<String, ClassNode> nodes = new HashMap<>();
  private final Map<String, Set<String>> references = new HashMap<>();
  private final Set<String> pinned = new HashSet<>();

  void searchAlso(@Nullable ClassLoader loader) {
    if (loader != null && loaders.add(loader)) {
      locations.values().removeIf(Optional::isEmpty);
    }
  }

  Set<ClassLoader> loaders() {
    return loaders;
  }

  /** Keeps the generation that holds an existing lambda's or object's own code. */
  void pin(String name) {
    Matcher wrapper = WRAPPER.matcher(name);
    if (wrapper.matches() && pinned.add(wrapper.group(1) + wrapper.group(2))) {
      nodes.clear();
    }
  }

  /** The name of the current definition of a class. */
  String current(String name) {
    Matcher wrapper = WRAPPER.matcher(name);
    if (!wrapper.matches() || pinned.contains(wrapper.group(1) + wrapper.group(2))) {
      return name;
    }
    String stem = wrapper.group(1);
    String letters = wrapper.group(2);
    String generation = latest.computeIfAbsent(stem + letters, key -> findLatest(stem, letters));
    return generation + Objects.toString(wrapper.group(3), "");
  }

  private String findLatest(String stem, String letters) {
    int found = generation(letters);
    for (int next = found + 1; next <= found + LONGEST_GAP; next++) {
      if (locate(stem + letters(next)).isPresent()) {
        found = next;
      }
    }
    return stem + letters(found);
  }

  static int generation(String letters) {
    return letters.chars().reduce(0, (number, letter) -> number * 26 + letter - 'A');
  }

  private static String letters(int number) {
    return number == 0 ? "" : letters(number / 26) + (char) ('A' + number % 26);
  }

  /** True for a class that no classpath can name, so that its bytes must travel. */
  boolean isInMemory(String name) {
    return locate(name).filter(ClassFile::isInMemory).isPresent();
  }

  /** True for a class of the user's own, as opposed to a library's. */
  boolean isUsers(String name) {
    boolean inFolder = locate(name).flatMap(ClassFile::path).isPresent();
    return isInMemory(name) || (inFolder && !isLabs(name));
  }

  private boolean isLabs(String name) {
    String home = Jvm.origin(ClassSource.class).orElseThrow().toString();
    return locate(name).flatMap(ClassFile::path).filter(file -> file.startsWith(home)).isPresent();
  }

  private Optional<ClassFile> locate(String name) {
    Stream<ClassFile> found =
        loaders.stream().flatMap(loader -> ClassFile.find(loader, name).stream());
    return locations.computeIfAbsent(name, key -> found.findFirst());
  }

  ClassNode node(String name) {
    ClassNode known = nodes.get(name);
    if (known != null) {
      return known;
    }
    Set<String> referenced = new HashSet<>();
    Remapper rebinder =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String other) {
            String rebound = current(other);
            referenced.add(rebound);
            return rebound;
          }
        };
    ClassNode node = new ClassNode();
    try (InputStream in = locate(name).orElseThrow().open()) {
      new ClassReader(in).accept(new ClassRemapper(node, rebinder), 0);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the class " + name, e);
    }
    nodes.put(name, node);
    references.put(name, referenced);
    return node;
  }

  /** The bytes of every in-memory class that these lead to, by class name. */
  Map<String, byte[]> closure(Collection<String> roots) {
    Map<String, byte[]> classes = new HashMap<>();
    Deque<String> pending = new ArrayDeque<>(roots);
    while (!pending.isEmpty()) {
      String name = pending.remove();
      if (isInMemory(name) && !classes.containsKey(name.replace('/', '.'))) {
        ClassWriter writer = new ClassWriter(0);
        node(name).accept(writer);
        classes.put(name.replace('/', '.'), writer.toByteArray());
        pending.addAll(references.getOrDefault(name, Set.of()));
      }
    }
    return classes;
  }

  Optional<Class<?>> load(String className) {
    for (ClassLoader loader : loaders) {
      try {
        return Optional.of(Class.forName(className, false, loader));
      } catch (ClassNotFoundException | LinkageError ignored) {
        // Another loader may have it.
      }
    }
    return Optional.empty();
  }
}
