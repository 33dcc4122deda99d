package io.offsetlab.internal.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static net.bytebuddy.matcher.ElementMatchers.isAbstract;
import static net.bytebuddy.matcher.ElementMatchers.isBridge;
import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.isPublic;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.not;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import java.lang.instrument.ClassFileTransformer;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.matcher.ElementMatcher;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/**
 * Decides, as each class loads, which advice it gets. Most classes are passed over by name or
 * bytes, unparsed.
 */
final class Weaver implements ClassFileTransformer {
  private static final String KAFKA = "org.apache.kafka.";
  private static final Set<String> JSON_PARSERS =
      Set.of(
          "com.fasterxml.jackson.databind.ObjectMapper",
          "com.fasterxml.jackson.databind.ObjectReader",
          "tools.jackson.databind.ObjectMapper",
          "tools.jackson.databind.ObjectReader",
          "com.google.gson.Gson");

  private record Weave(Class<?> advice, ElementMatcher<? super MethodDescription> methods) {}

  private final Probe probe;
  private final Handler handler;
  private final ClassLoader labsLoader;

  /** The handler's name as a class file's constant pool holds it. */
  private final String pooledName;

  private final Set<ClassLoader> searched =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  Weaver(Probe probe, Handler handler, ClassLoader labsLoader) {
    byte[] name = handler.methodName().getBytes(UTF_8);
    this.probe = probe;
    this.handler = handler;
    this.labsLoader = labsLoader;
    this.pooledName = (char) name.length + new String(name, StandardCharsets.ISO_8859_1);
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (loader == null
        || internalName == null
        || loader == labsLoader
        || loader == ClassLoader.getPlatformClassLoader()
        || internalName.startsWith("jdk/")) {
      return null;
    }
    String name = internalName.replace('/', '.');
    try {
      return weave(loader, name, bytes);
    } catch (RuntimeException | LinkageError e) {
      // The JVM would load the class unchanged, and a client might then reach the program's real
      // cluster.
      probe.refuse("The lab could not watch the class " + name + ": " + e);
      return null;
    }
  }

  private byte @Nullable [] weave(ClassLoader loader, String name, byte[] bytes) {
    if (searched.add(loader)) {
      handler.lookIn(TypePool.Default.of(loader));
    }
    List<Weave> weaves = new ArrayList<>(byName(name));
    boolean namesHandler =
        !name.startsWith(KAFKA)
            && new String(bytes, StandardCharsets.ISO_8859_1).contains(pooledName);
    if (weaves.isEmpty() && !namesHandler) {
      return null;
    }
    ClassFileLocator locator =
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(name, bytes), ClassFileLocator.ForClassLoader.of(loader));
    TypeDescription type = TypePool.Default.WithLazyResolution.of(locator).describe(name).resolve();
    if (namesHandler && handler.mayBeIn(type)) {
      weaves.add(
          new Weave(
              Advices.HandlerCall.class,
              named(handler.methodName()).and(not(isAbstract())).and(not(isBridge()))));
    }
    if (weaves.isEmpty()) {
      return null;
    }
    DynamicType.Builder<?> builder =
        new ByteBuddy().with(TypeValidation.DISABLED).decorate(type, locator);
    for (Weave weave : weaves) {
      builder = builder.visit(Advice.to(weave.advice()).on(weave.methods()));
    }
    try (DynamicType.Unloaded<?> woven = builder.make()) {
      return woven.getBytes();
    }
  }

  private List<Weave> byName(String name) {
    return switch (name) {
      case KAFKA + "common.config.AbstractConfig" ->
          List.of(new Weave(Advices.Configuration.class, isConstructor().and(takesArguments(4))));
      case KAFKA + "clients.consumer.ConsumerRecord" ->
          List.of(new Weave(Advices.ValueRead.class, named("value")));
      case KAFKA + "clients.consumer.KafkaConsumer" ->
          List.of(
              new Weave(Advices.ConsumerCreated.class, isConstructor()),
              new Weave(
                  Advices.ConsumerCall.class,
                  isPublic()
                      .and(
                          namedOneOf(
                              "poll",
                              "commitSync",
                              "commitAsync",
                              "seek",
                              "seekToBeginning",
                              "seekToEnd",
                              "close"))));
      case KAFKA + "clients.consumer.internals.ConsumerInterceptors" ->
          List.of(
              new Weave(Advices.Committed.class, named("onCommit")),
              new Weave(Advices.NeverEmpty.class, named("isEmpty")));
      default -> {
        if (JSON_PARSERS.contains(name)) {
          yield List.of(
              new Weave(
                  Advices.Parsed.class,
                  isPublic()
                      .and(namedOneOf("readValue", "readTree", "fromJson"))
                      .and(not(takesArguments(0)))));
        }
        yield handler.takes(name)
            ? List.of(new Weave(Advices.Constructed.class, isConstructor()))
            : List.of();
      }
    };
  }
}
