package io.offsetlab.internal.notebook;

import io.offsetlab.internal.shipping.Cells;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The Jupyter kernel that this JVM is, if it is one: IJava or its successor, JJava. They are
 * reached by reflection, as the library must also work without them.
 */
public final class Kernel {
  /** The two have the same classes and methods, but for these. */
  private record Flavour(String holder, String getter, String displayPackage) {}

  private static final Flavour IJAVA =
      new Flavour(
          "io.github.spencerpark.ijava.IJava",
          "getKernelInstance",
          "io.github.spencerpark.jupyter.kernel.display.");
  private static final Flavour JJAVA =
      new Flavour(
          "org.dflib.jjava.jupyter.kernel.BaseKernel",
          "notebookKernel",
          "org.dflib.jjava.jupyter.kernel.display.");
  private static final Optional<Kernel> CURRENT = find(IJAVA).or(() -> find(JJAVA));

  private final Object kernel;
  private final Flavour flavour;
  private final ClassLoader loader;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  private Kernel(Object kernel, Flavour flavour) {
    this.kernel = kernel;
    this.flavour = flavour;
    this.loader = kernel.getClass().getClassLoader();
  }

  public static Optional<Kernel> current() {
    return CURRENT;
  }

  private static Optional<Kernel> find(Flavour flavour) {
    try {
      Object kernel = Class.forName(flavour.holder()).getMethod(flavour.getter()).invoke(null);
      return Optional.ofNullable(kernel).map(found -> new Kernel(found, flavour));
    } catch (ReflectiveOperationException notThisKernel) {
      return Optional.empty();
    }
  }

  /** Lets reports name the cell that a line is in, and runs warn of an edited one. */
  public void shareCells() {
    Object cellNumber = field(kernel, "executionCount");
    Object shell =
        flavour.equals(JJAVA)
            ? call(kernel, "getJShell")
            : call(field(kernel, "evaluator"), "getShell");
    Cells.areIn(
        (jdk.jshell.JShell) shell,
        warning -> {
          // Once for a cell, however many runs it makes.
          if (warned.add(cellNumber + warning)) {
            System.err.println(warning);
          }
        });
  }

  /** Has a cell that ends in a {@code type} show these outputs. The last is the cell's result. */
  public <T> void render(Class<T> type, Function<T, List<Bundle>> outputs) {
    InvocationHandler renderer =
        (proxy, method, arguments) -> {
          if (method.getDeclaringClass() == Object.class) {
            return method.invoke(outputs, arguments);
          }
          List<Bundle> bundles = outputs.apply(type.cast(arguments[0]));
          bundles.subList(0, bundles.size() - 1).forEach(this::show);
          fill(call(arguments[1], "getOutputContainer"), bundles.get(bundles.size() - 1));
          return null;
        };
    Class<?> renderFunction = displayClass("RenderFunction");
    Object function = Proxy.newProxyInstance(loader, new Class<?>[] {renderFunction}, renderer);
    Object registration = call(call(kernel, "getRenderer"), "createRegistration", type);
    Object preferring = call(registration, "preferring", (Object) new String[] {"text/plain"});
    call(preferring, "register", function);
  }

  /** Shows a value in the running cell, as if the cell had ended in it. */
  public void display(Object value) {
    call(kernel, "display", call(call(kernel, "getRenderer"), "render", value));
  }

  /** Adds an output to the running cell, and returns the id by which to update it. */
  String show(Bundle bundle) {
    String id = UUID.randomUUID().toString();
    Object data = displayData(bundle);
    call(data, "setDisplayId", id);
    call(kernel, "display", data);
    return id;
  }

  void update(String id, Bundle bundle) {
    call(field(call(kernel, "getIO"), "display"), "updateDisplay", id, displayData(bundle));
  }

  private Object displayData(Bundle bundle) {
    try {
      Class<?> type = displayClass("DisplayData");
      return fill(type.getConstructor().newInstance(), bundle);
    } catch (ReflectiveOperationException e) {
      throw unsupported(e);
    }
  }

  private static Object fill(Object displayData, Bundle bundle) {
    bundle.byMimeType().forEach((type, content) -> call(displayData, "putData", type, content));
    return displayData;
  }

  private Class<?> displayClass(String name) {
    try {
      return Class.forName(flavour.displayPackage() + name, true, loader);
    } catch (ClassNotFoundException e) {
      throw unsupported(e);
    }
  }

  /** Calls the public method that fits. A void method gives its target. */
  private static Object call(Object target, String name, Object... arguments) {
    try {
      for (Method method : target.getClass().getMethods()) {
        Class<?>[] types = method.getParameterTypes();
        if (method.getName().equals(name)
            && types.length == arguments.length
            && IntStream.range(0, types.length).allMatch(i -> types[i].isInstance(arguments[i]))) {
          return Objects.requireNonNullElse(method.invoke(target, arguments), target);
        }
      }
      throw new NoSuchMethodException(name);
    } catch (ReflectiveOperationException e) {
      throw unsupported(e);
    }
  }

  private static Object field(Object target, String name) {
    try {
      for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          if (field.getName().equals(name)) {
            field.setAccessible(true);
            return field.get(target);
          }
        }
      }
      throw new NoSuchFieldException(name);
    } catch (ReflectiveOperationException e) {
      throw unsupported(e);
    }
  }

  private static IllegalStateException unsupported(Exception cause) {
    return new IllegalStateException(
        "offsetlab does not support this version of the kernel. Use IJava 1.4, which ./lab starts.",
        cause);
  }
}
