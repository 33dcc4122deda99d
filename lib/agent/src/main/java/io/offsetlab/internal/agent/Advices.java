package io.offsetlab.internal.agent;

import java.util.Map;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner.Typing;
import org.jspecify.annotations.Nullable;

/**
 * Code that Byte Buddy copies into the program's classes. Assigning to a parameter changes the real
 * one.
 */
@SuppressWarnings("UnusedVariable")
final class Advices {
  private Advices() {}

  /** The one constructor of AbstractConfig that every client's settings pass through. */
  static final class Configuration {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) Object definition,
        @Advice.Argument(value = 1, readOnly = false) Map<?, ?> settings) {
      settings = Agent.probe().configure(definition, settings);
    }
  }

  static final class ConsumerCreated {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object consumer) {
      Agent.probe().consumerCreated(consumer);
    }
  }

  static final class ConsumerCall {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object consumer,
        @Advice.Origin("#m") String method,
        @Advice.AllArguments Object[] arguments) {
      Agent.probe().consumerCalled(consumer, method, arguments);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.This Object consumer,
        @Advice.Origin("#m") String method,
        @Advice.AllArguments Object[] arguments,
        @Advice.Return(typing = Typing.DYNAMIC) @Nullable Object result,
        @Advice.Thrown @Nullable Throwable failure) {
      Agent.probe().consumerReturned(consumer, method, arguments, result, failure);
    }
  }

  static final class Committed {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) Map<?, ?> offsets) {
      Agent.probe().committed(offsets);
    }
  }

  /**
   * The new consumer tells its interceptors of a commit only if it believes that there are some.
   */
  static final class NeverEmpty {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) boolean empty) {
      empty = false;
    }
  }

  static final class ValueRead {
    @Advice.OnMethodEnter
    static void enter(@Advice.This Object record) {
      Agent.probe().valueRead(record);
    }
  }

  static final class Constructed {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object value) {
      Agent.probe().constructed(value);
    }
  }

  static final class Parsed {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(value = 0, typing = Typing.DYNAMIC) @Nullable Object source,
        @Advice.Return(typing = Typing.DYNAMIC) @Nullable Object result) {
      Agent.probe().parsed(source, result);
    }
  }

  static final class HandlerCall {
    @Advice.OnMethodEnter
    static boolean enter(
        @Advice.This(optional = true) @Nullable Object receiver,
        @Advice.AllArguments Object[] arguments) {
      boolean watched = Agent.isHandler(receiver);
      if (watched) {
        Agent.probe().handlerEntered(arguments);
      }
      return watched;
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.Enter boolean watched, @Advice.Thrown @Nullable Throwable failure) {
      if (watched) {
        Agent.probe().handlerLeft(failure);
      }
    }
  }
}
