package io.offsetlab.oracle;

import io.offsetlab.ConsumerLoop;
import io.offsetlab.Work;
import java.nio.file.Path;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.Consumer;

/**
 * The loop that the lab is given: a case's design, with a metrics ticker beside it if it has one.
 */
record Loop(Case subject, String folder) implements ConsumerLoop {
  private static final long TICK_MILLIS = 100;

  @Override
  public void run(Consumer<String, String> consumer, Work work) throws Exception {
    Member member = new Member(subject, consumer, work, new Notes(Path.of(folder)));
    Runnable stopTicker = startTicker();
    try {
      switch (subject.design().shape) {
        case SYNC, ASSIGN -> SyncLoops.plain(member);
        case SEEK -> SyncLoops.seekingBack(member);
        case OWN_OFFSETS -> SyncLoops.withOwnOffsets(member);
        case BUFFER -> SyncLoops.buffering(member);
        case TRANSACTION -> TransactionLoop.run(member);
        case POOL, FUTURES, SCHEDULER, TIMER -> HandOffLoops.run(member);
      }
    } finally {
      stopTicker.run();
    }
  }

  private Runnable startTicker() {
    AtomicLong ticks = new AtomicLong();
    TimerTask tick = Workers.timerTask(ticks::incrementAndGet);
    return switch (subject.settings().ticker()) {
      case NONE -> () -> {};
      case EXECUTOR -> {
        ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();
        executor.scheduleAtFixedRate(tick, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
        yield executor::shutdown;
      }
      case TIMER -> {
        Timer timer = new Timer("metrics");
        timer.schedule(tick, 0, TICK_MILLIS);
        yield timer::cancel;
      }
    };
  }
}
