package io.offsetlab.internal.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClassFileTest {
  /** A stand-in with the two names by which JJava keeps a cell's classes. */
  private static final class Delegate {
    final Map<String, byte[]> declaredClasses = Map.of("REPL.$JShell$12", new byte[] {1, 2});

    final class JJavaClassLoader extends ClassLoader {
      @Override
      protected Class<?> findClass(String name) {
        return defineClass(name, declaredClasses.get(name), 0, 2);
      }
    }
  }

  @Test
  void aCellsClassIsFoundInALoaderThatOffersNoResourceForIt() throws IOException {
    ClassLoader loader = new Delegate().new JJavaClassLoader();
    ClassFile cell = ClassFile.find(loader, "REPL/$JShell$12").orElseThrow();
    assertThat(cell.isInMemory()).isTrue();
    assertThat(cell.open()).hasBinaryContent(new byte[] {1, 2});
    assertThat(ClassFile.find(loader, "REPL/$JShell$12B")).isEmpty();
    assertThat(ClassFile.find(loader, "java/lang/String").orElseThrow().isInMemory()).isFalse();
  }
}
