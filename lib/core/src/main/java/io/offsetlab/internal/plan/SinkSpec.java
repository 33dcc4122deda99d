package io.offsetlab.internal.plan;

import io.offsetlab.Work;
import java.util.Collection;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Where a run's effects really end up.
 *
 * @param keys reads the key of every effect stored; null for the run's output topic
 */
public record SinkSpec(
    String name, @Nullable Callable<? extends Collection<?>> keys, Work.@Nullable Effect reset) {}
