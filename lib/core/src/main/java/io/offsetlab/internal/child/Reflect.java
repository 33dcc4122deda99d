package io.offsetlab.internal.child;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Calls into a kafka-clients of any version, in any class loader. */
final class Reflect {
  private static final ClassValue<Map<String, Method>> METHODS =
      new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private Reflect() {}

  /** Calls a public method that does not return null. */
  static Object call(Object target, String name, Object... arguments) {
    return requireNonNull(callNullable(target, name, arguments), name);
  }

  static @Nullable Object callNullable(Object target, String name, Object... arguments) {
    Map<String, Method> known = METHODS.get(target.getClass());
    Method method = known.get(name);
    if (method == null) {
      method = find(target.getClass(), name, arguments);
      known.put(name, method);
    }
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Method find(Class<?> type, String name, Object[] arguments) {
    for (Method method : type.getMethods()) {
      if (method.getName().equals(name)
          && method.getParameterCount() == arguments.length
          && (arguments.length == 0 || method.getParameterTypes()[0].isInstance(arguments[0]))) {
        return method;
      }
    }
    throw unsupported(type, name);
  }

  /** The value of a field of the target or a superclass, if there is such a field. */
  static Optional<Object> field(Object target, String name) {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          try {
            field.setAccessible(true);
            return Optional.ofNullable(field.get(target));
          } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
          }
        }
      }
    }
    return Optional.empty();
  }

  static IllegalStateException unsupported(Class<?> type, String member) {
    return new IllegalStateException(
        "The lab cannot watch this version of kafka-clients: "
            + type.getName()
            + " has no "
            + member
            + ". Versions 3.x and 4.x are supported.");
  }
}
