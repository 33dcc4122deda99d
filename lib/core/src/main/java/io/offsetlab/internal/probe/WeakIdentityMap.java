package io.offsetlab.internal.probe;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** A thread-safe map that tells keys apart by identity, and does not keep them alive. */
final class WeakIdentityMap<V> {
  private final Map<Key, V> entries = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object referent, @Nullable ReferenceQueue<Object> queue) {
      super(referent, queue);
      hash = System.identityHashCode(referent);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return this == other || (other instanceof Key key && get() != null && key.refersTo(get()));
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  @Nullable V get(Object key) {
    return entries.get(new Key(key, null));
  }

  void merge(Object key, V value, BinaryOperator<V> combine) {
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      entries.remove((Key) gone);
    }
    entries.merge(new Key(key, collected), value, combine);
  }
}
