package io.offsetlab.internal.probe;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A loop packed for another JVM: the classes that exist in no jar, and the serialized cargo. */
public final class Shipment implements Serializable {
  private static final long serialVersionUID = 1;

  private final HashMap<String, byte[]> classes;
  private final byte[] cargo;
  private final boolean isPlain;

  /** The loop, its client settings, and the current value of each variable that it reads. */
  public record Cargo(
      Object loop,
      Map<String, Object> consumerConfig,
      Map<String, Object> producerConfig,
      List<Variable> variables)
      implements Serializable {}

  /**
   * A field and its value. With no holder it is static, as a notebook's top-level variables are.
   */
  public record Variable(String owner, String name, @Nullable Object holder, @Nullable Object value)
      implements Serializable {}

  /** Stands in for a Path, which is not serializable but is what a loop most often needs. */
  public record PathName(String name) implements Serializable {
    private Object readResolve() {
      return Path.of(name);
    }
  }

  /**
   * Stands in for the object that a loop was written in. No constructor runs; variables fill its
   * fields.
   */
  public record Blank(Class<?> type) implements Serializable {
    private Object readResolve() throws ObjectStreamException {
      try {
        // The JDK keeps this class open for serialization libraries, but javac warns of any mention
        // of it.
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        Object constructor =
            factory
                .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(
                    factory.getMethod("getReflectionFactory").invoke(null),
                    type,
                    Object.class.getConstructor());
        return ((Constructor<?>) constructor).newInstance();
      } catch (ReflectiveOperationException e) {
        throw new InvalidClassException(type.getName(), e.toString());
      }
    }
  }

  /**
   * Stands in for one of the lab's records. To read a record as such, a JVM first generates dozens
   * of method handles, which takes longer than its own start.
   */
  public static final class Components implements Serializable {
    private static final long serialVersionUID = 1;

    private final Class<?> type;

    @SuppressWarnings("serial") // The record itself was serializable.
    private final List<Object> values;

    public Components(Record record) {
      type = record.getClass();
      values =
          Stream.of(type.getRecordComponents())
              .map(component -> Reflect.invoke(component.getAccessor(), record, new Object[0]))
              .toList();
    }

    private Object readResolve() throws ObjectStreamException {
      try {
        return Stream.of(type.getConstructors())
            .filter(constructor -> constructor.getParameterCount() == values.size())
            .findFirst()
            .orElseThrow()
            .newInstance(values.toArray());
      } catch (ReflectiveOperationException e) {
        throw new InvalidClassException(type.getName(), e.toString());
      }
    }
  }

  /** A plain loop calls only the user's code, and what {@link Reuse} allows. */
  public Shipment(Map<String, byte[]> classes, byte[] cargo, boolean isPlain) {
    this.isPlain = isPlain;
    this.classes = new HashMap<>(classes);
    this.cargo = cargo.clone();
  }

  /**
   * Defines the classes, makes them this thread's context, and gives the variables their values.
   */
  public Cargo unpack() throws IOException, ReflectiveOperationException {
    ClassLoader loader = new ShippedClasses(classes, isPlain);
    Thread.currentThread().setContextClassLoader(loader);
    Cargo unpacked;
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(cargo)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass type)
              throws IOException, ClassNotFoundException {
            try {
              return Class.forName(type.getName(), false, loader);
            } catch (ClassNotFoundException primitive) {
              return super.resolveClass(type);
            }
          }
        }) {
      unpacked = (Cargo) in.readObject();
    }
    for (Variable variable : unpacked.variables()) {
      Field field = Class.forName(variable.owner(), true, loader).getDeclaredField(variable.name());
      field.setAccessible(true);
      field.set(variable.holder(), variable.value());
    }
    return unpacked;
  }
}
