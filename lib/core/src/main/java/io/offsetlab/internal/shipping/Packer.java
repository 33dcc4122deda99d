package io.offsetlab.internal.shipping;

import io.offsetlab.LabException;
import io.offsetlab.internal.probe.Shipment;
import io.offsetlab.internal.support.Jvm;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Packs a loop with the current value of each variable and definition of each class it uses. */
public final class Packer {
  /** A shipment, the classpath that it needs, and whether it may make Kafka clients of its own. */
  public record Packed(Shipment shipment, List<Path> classpath, boolean makesClients) {}

  private final ClassSource source = new ClassSource();
  private final Reach reach = new Reach(source);
  private final Set<String> roots = new HashSet<>();

  private final Set<String> capturingClasses = new HashSet<>();
  private final Set<Field> fieldsTaken = new HashSet<>();

  /** The object, such as a test, whose method holds the loop, if it cannot be serialized whole. */
  private @Nullable Object owner;

  private Packer() {}

  public static Packed pack(
      Object loop, Map<String, Object> consumerConfig, Map<String, Object> producerConfig) {
    return new Packer().packAll(loop, new HashMap<>(consumerConfig), new HashMap<>(producerConfig));
  }

  private Packed packAll(
      Object loop, Map<String, Object> consumerConfig, Map<String, Object> producerConfig) {
    source.searchAlso(loop.getClass().getClassLoader());
    for (Map<String, Object> config : List.of(consumerConfig, producerConfig)) {
      config.replaceAll((key, value) -> currentClass(value));
      config.forEach((key, value) -> serialize(value, "The setting " + key + " holds"));
    }
    serialize(loop, "The loop captures");
    List<Shipment.Variable> variables = new ArrayList<>();
    do {
      for (var field = reach.nextVariable(); field != null; field = reach.nextVariable()) {
        variable(field).ifPresent(variables::add);
      }
    } while (addFieldOfOwner(variables));
    Shipment.Cargo cargo = new Shipment.Cargo(loop, consumerConfig, producerConfig, variables);
    byte[] bytes = serialize(cargo, "The loop captures");
    Shipment shipment = new Shipment(source.closure(roots), bytes, reach.isPlain());
    Cells.warnOfEdits(loop, reach.classes(), source);
    return new Packed(shipment, classpath(), reach.mayMakeClients());
  }

  /** A setting may give a cell's class, or its name. */
  private Object currentClass(Object value) {
    if (value instanceof Class<?> type) {
      source.searchAlso(type.getClassLoader());
    }
    String name = value instanceof Class<?> type ? type.getName() : value.toString();
    if (!name.matches("[\\p{L}\\w.$]+") || !source.isInMemory(internal(name))) {
      return value;
    }
    String current = source.current(internal(name));
    roots.add(current);
    reach.instanceOf(current);
    return current.replace('/', '.');
  }

  private Optional<Shipment.Variable> variable(Reach.StaticField variable) {
    String className = variable.owner().replace('/', '.');
    Field field =
        source.load(className).stream()
            .flatMap(type -> Stream.of(type.getDeclaredFields()))
            .filter(each -> each.getName().equals(variable.name()))
            .findFirst()
            .orElseThrow(() -> Reach.outdated(variable.name()));
    Object value = valueOf(field, null);
    try {
      serialize(value, "The loop uses the variable `" + variable.name() + "`, which holds");
    } catch (LabException unserializable) {
      if (reach.setsItself(variable)) {
        return Optional.empty();
      }
      throw unserializable;
    }
    roots.add(variable.owner());
    return Optional.of(new Shipment.Variable(className, variable.name(), null, value));
  }

  /** Takes one more field of the owner's that the loop reads. Returns false if there is none. */
  private boolean addFieldOfOwner(List<Shipment.Variable> variables) {
    if (owner == null) {
      return false;
    }
    String ownerName = internal(owner.getClass().getName());
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        boolean read =
            reach.readsField(ownerName, field.getName())
                || reach.readsField(internal(type.getName()), field.getName());
        if (read && fieldsTaken.add(field)) {
          Object value = valueOf(field, owner);
          serialize(value, "The loop uses the field `" + field.getName() + "`, which holds");
          variables.add(new Shipment.Variable(type.getName(), field.getName(), owner, value));
          return true;
        }
      }
    }
    return false;
  }

  private static @Nullable Object valueOf(Field field, @Nullable Object holder) {
    try {
      field.setAccessible(true);
      return field.get(holder);
    } catch (IllegalAccessException e) {
      throw new LabException("Cannot read `" + field.getName() + "`: " + e, e);
    }
  }

  private byte[] serialize(@Nullable Object value, String subject) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new DiscoveringStream(bytes)) {
      out.writeObject(value);
    } catch (NotSerializableException e) {
      String type = String.valueOf(e.getMessage()).replaceFirst("^REPL\\.\\$JShell\\$\\w+\\$", "");
      throw new LabException(
          subject
              + (type.contains("$Lambda") ? " a lambda" : " a " + type)
              + ", which cannot be serialized and so cannot be copied to the child JVM. Create it"
              + " inside the loop, or make it Serializable.",
          e);
    } catch (IOException e) {
      throw new LabException(subject + " something that cannot be serialized: " + e, e);
    }
    return bytes.toByteArray();
  }

  /** Notes the code behind every object that it writes. */
  private final class DiscoveringStream extends ObjectOutputStream {
    DiscoveringStream(OutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected void annotateClass(Class<?> type) {
      source.searchAlso(type.getClassLoader());
      Class<?> element = type;
      while (element.isArray()) {
        element = element.getComponentType();
      }
      roots.add(internal(element.getName()));
    }

    @Override
    protected Object replaceObject(Object object) {
      if (object instanceof Path path) {
        return new Shipment.PathName(path.toAbsolutePath().toString());
      }
      if (!(object instanceof Serializable)
          && capturingClasses.contains(internal(object.getClass().getName()))
          && (owner == null || isOwner(object))) {
        owner = object;
        return new Shipment.Blank(object.getClass());
      }
      if (object instanceof SerializedLambda lambda) {
        capturingClasses.add(lambda.getCapturingClass());
        source.pin(lambda.getCapturingClass());
        roots.add(lambda.getCapturingClass());
        String method = lambda.getImplMethodName();
        String descriptor = method.startsWith("lambda$") ? null : lambda.getImplMethodSignature();
        reach.method(source.current(lambda.getImplClass()), method, descriptor);
      } else if (object instanceof Serializable
          && object.getClass().getClassLoader() != null
          && !object.getClass().isArray()) {
        discoverInstance(object.getClass());
      }
      return object instanceof Shipment.Cargo || object instanceof Shipment.Variable
          ? new Shipment.Components((Record) object)
          : object;
    }

    // It is this very object that is meant, whatever its equals says.
    @SuppressWarnings("ReferenceEquality")
    private boolean isOwner(Object object) {
      return object == owner;
    }

    private void discoverInstance(Class<?> type) {
      String name = internal(type.getName());
      source.searchAlso(type.getClassLoader());
      if (type.isAnonymousClass()) {
        source.pin(name);
      } else if (!source.current(name).equals(name)) {
        throw Reach.outdated(type.getSimpleName());
      }
      reach.instanceOf(name);
    }
  }

  /** This JVM's classpath, and whatever was added since, as by %jars. */
  private List<Path> classpath() {
    Set<Path> entries = new LinkedHashSet<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty()) {
        entries.add(Path.of(entry).toAbsolutePath());
      }
    }
    source.searchAlso(Packer.class.getClassLoader());
    for (ClassLoader first : source.loaders()) {
      for (ClassLoader loader = first; loader != null; loader = loader.getParent()) {
        if (loader instanceof URLClassLoader added) {
          Stream.of(added.getURLs()).forEach(url -> Jvm.file(url).ifPresent(entries::add));
        }
      }
    }
    return List.copyOf(entries);
  }

  private static String internal(String className) {
    return className.replace('.', '/');
  }
}
