package io.offsetlab.internal.shipping;

import io.offsetlab.LabException;
import io.offsetlab.internal.support.Jvm;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.net.URL;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The bytes of a class, wherever its loader keeps them. */
interface ClassFile {
  InputStream open() throws IOException;

  /** True if no classpath can name it. */
  default boolean isInMemory() {
    return true;
  }

  /** Where it is, if it is a file of its own. */
  default Optional<Path> path() {
    return Optional.empty();
  }

  static Optional<ClassFile> find(ClassLoader loader, String name) {
    URL url = loader.getResource(name + ".class");
    if (url != null) {
      return Optional.of(new Resource(url));
    }
    return loader.getClass().getSimpleName().equals("JJavaClassLoader")
        ? inJJava(loader, name)
        : Optional.empty();
  }

  /** JShell's own loader offers a cell's classes as resources. JJava's keeps them to itself. */
  private static Optional<ClassFile> inJJava(ClassLoader loader, String name) {
    Map<?, ?> classes = (Map<?, ?>) read(read(loader, "this$0"), "declaredClasses");
    return classes.get(name.replace('/', '.')) instanceof byte[] bytes
        ? Optional.of(() -> new ByteArrayInputStream(bytes))
        : Optional.empty();
  }

  private static Object read(Object owner, String name) {
    try {
      Field field = owner.getClass().getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw new LabException(
          "offsetlab cannot read a cell's classes from this version of JJava. Use IJava, which"
              + " ./lab starts.",
          e);
    }
  }

  /** One that the loader offers. */
  record Resource(URL url) implements ClassFile {
    private static final Set<String> ON_DISK = Set.of("file", "jar", "jrt");

    @Override
    public InputStream open() throws IOException {
      return url.openStream();
    }

    @Override
    public boolean isInMemory() {
      return !ON_DISK.contains(url.getProtocol());
    }

    @Override
    public Optional<Path> path() {
      return Jvm.file(url);
    }
  }
}
