package io.offsetlab.internal.child;

import static java.util.stream.Collectors.joining;

import io.offsetlab.internal.child.Lineage.Source;
import io.offsetlab.internal.journal.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts each call of a program's handler once. When one overload calls another, the outer call
 * counts, unless it has a batch and the inner one a part of it.
 */
final class HandlerCalls {
  /** One call in progress, with the records that it will be the one to count. */
  private static final class Call {
    final Set<Source> records;
    final List<Source> toCount = new ArrayList<>();
    boolean countedWithin;
    String untraced = "";

    Call(Set<Source> records) {
      this.records = records;
    }
  }

  private final Recorder recorder;
  private final Lineage lineage;
  private final String handler;
  private final ThreadLocal<Deque<Call>> stacks = ThreadLocal.withInitial(ArrayDeque::new);

  HandlerCalls(Recorder recorder, Lineage lineage, String handler) {
    this.recorder = recorder;
    this.lineage = lineage;
    this.handler = handler;
  }

  void entered(@Nullable Object[] arguments) {
    Deque<Call> stack = stacks.get();
    Optional<Set<Source>> traced = lineage.trace(arguments);
    Call call = new Call(traced.orElse(Set.of()));
    if (traced.isEmpty()) {
      call.untraced =
          Arrays.stream(arguments)
              .map(argument -> argument == null ? "null" : argument.getClass().getSimpleName())
              .collect(joining(", ", "(", ")"));
    }
    Call outer = stack.stream().filter(each -> !each.records.isEmpty()).findFirst().orElse(null);
    boolean counts =
        outer == null || (outer.records.size() > 1 && call.records.size() < outer.records.size());
    if (counts) {
      call.records.stream().filter(Source::isOurs).forEach(call.toCount::add);
      for (Call enclosing : stack) {
        enclosing.toCount.removeAll(call.records);
        enclosing.countedWithin |= !call.records.isEmpty();
      }
    }
    // A fault thrown from here skips the exit advice, so the call is stacked only afterwards.
    call.toCount.forEach(record -> recorder.work(record.partition(), record.offset()));
    call.toCount.forEach(
        record -> recorder.record(Kind.EFFECT, record.partition(), record.offset(), ""));
    stack.push(call);
  }

  void left(@Nullable Throwable failure) {
    Deque<Call> stack = stacks.get();
    Call call = stack.pop();
    lineage.forgetReads();
    if (failure != null) {
      call.toCount.forEach(
          record ->
              recorder.record(
                  Kind.FAILED,
                  record.partition(),
                  record.offset(),
                  failure.getClass().getSimpleName()));
    } else if (!call.untraced.isEmpty() && !call.countedWithin && stack.isEmpty()) {
      recorder.mark(
          Kind.UNTRACED,
          "A call of "
              + handler
              + call.untraced
              + " could not be traced to an offset. Name a method that takes the ConsumerRecord, or"
              + " its value as it was deserialized.");
    } else if (!call.toCount.isEmpty()) {
      recorder.doneTogether(call.toCount);
    }
  }
}
