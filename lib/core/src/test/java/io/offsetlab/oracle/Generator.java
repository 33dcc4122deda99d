package io.offsetlab.oracle;

import io.offsetlab.oracle.Case.Settings;
import io.offsetlab.oracle.Case.Ticker;
import io.offsetlab.oracle.Design.Shape;
import io.offsetlab.oracle.Mishap.Action;
import io.offsetlab.oracle.Mishap.Trigger;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Makes a case from a seed. Consecutive seeds take the designs in turn. */
final class Generator {
  private static final int DRAWS = 40;

  private final Random random;
  private final Design design;

  private Generator(long seed) {
    // Random's first values are much alike for neighbouring seeds.
    random = new Random(new SplittableRandom(seed).nextLong());
    design = Design.values()[Math.floorMod(seed, Design.values().length)];
  }

  static Case generate(long seed) {
    return new Generator(seed).draw(seed);
  }

  private Case draw(long seed) {
    Settings settings = settings();
    if (settings.members() == 1 && random.nextInt(10) == 0) {
      Case poisoned = new Case(seed, design, settings, List.of(poison(settings)));
      if (allFire(poisoned)) {
        return poisoned;
      }
    }
    int wanted = oneOf(0, 1, 1, 1, 1, 2, 2, 3);
    Case chosen = new Case(seed, design, settings, List.of());
    for (int i = 0; i < DRAWS && chosen.faults().size() < wanted; i++) {
      List<Mishap> more =
          Stream.concat(chosen.faults().stream(), Stream.of(fault(settings))).toList();
      Case candidate = new Case(seed, design, settings, more);
      if (allFire(candidate)) {
        chosen = candidate;
      }
    }
    return chosen;
  }

  private Settings settings() {
    int records = between(12, 40);
    int members = oneOf(1, 1, 1, 1, 1, 2, 2, 3);
    // A member may be left with no partition, except where members choose their own.
    boolean idleMembers = design.shape != Shape.ASSIGN && random.nextInt(4) == 0;
    return new Settings(
        records,
        between(idleMembers ? 1 : members, 4),
        members,
        between(2, 6),
        random.nextBoolean(),
        between(1, 8),
        between(1, 4),
        oneOf(100, 400, 1500, 2500),
        random.nextInt(records),
        oneOf(Ticker.NONE, Ticker.NONE, Ticker.NONE, Ticker.EXECUTOR, Ticker.TIMER));
  }

  private Mishap poison(Settings settings) {
    Action action = oneOf(Action.HALT, Action.KILL, Action.EXCEPTION, Action.EXCEPTION);
    return new Mishap(action, Trigger.POISON, random.nextInt(settings.records()), 0);
  }

  private Mishap fault(Settings settings) {
    // Only an exception makes these loops seek.
    boolean provoke = design.shape == Shape.SEEK && random.nextBoolean();
    Action action = provoke ? Action.EXCEPTION : oneOf(Action.values());
    Trigger trigger =
        oneOf(
            Trigger.AFTER_RECORDS,
            Trigger.AFTER_RECORDS,
            Trigger.AT_OFFSET,
            Trigger.AFTER_COMMITS,
            Trigger.AFTER_TIME);
    int at =
        switch (trigger) {
          case AFTER_RECORDS -> between(1, settings.records());
          case AT_OFFSET, POISON -> random.nextInt(settings.records());
          case AFTER_COMMITS -> between(1, 3);
          case AFTER_TIME -> oneOf(20, 60, 150, 400, 1200);
        };
    return new Mishap(action, trigger, at, action == Action.STALL ? oneOf(300, 1500) : 0);
  }

  private static boolean allFire(Case candidate) {
    // Of two faults at one point, a crash would keep the other from firing.
    long points =
        candidate.faults().stream().map(f -> List.of(f.trigger(), f.at())).distinct().count();
    return points == candidate.faults().size()
        && candidate.faults().stream().allMatch(fault -> fires(fault, candidate));
  }

  /** Whether the run reaches this fault's point, even if all other faults do their worst first. */
  private static boolean fires(Mishap fault, Case candidate) {
    Design design = candidate.design();
    Settings settings = candidate.settings();
    if (fault.action() == Action.MEMBER_JOINS && design.shape == Shape.ASSIGN) {
      return false;
    }
    int mayMiss =
        candidate.faults().stream()
            .filter(other -> !other.equals(fault) && !comesAfter(other, fault))
            .mapToInt(candidate::mostLostTo)
            .sum();
    // These two wait for a call of process(), and a commit or a clock may come after the last.
    boolean needsCall = fault.action() == Action.EXCEPTION || fault.action() == Action.STALL;
    return switch (fault.trigger()) {
      case AFTER_RECORDS -> fault.at() <= settings.records() - candidate.mostLeftOver() - mayMiss;
      case AT_OFFSET, POISON ->
          mayMiss == 0
              && design.shape != Shape.BUFFER
              && !(design == Design.DROPS_ONE && fault.at() == settings.odd());
      // Three batches to spare, for commits that a rebalance refuses or a crash leaves unanswered.
      case AFTER_COMMITS ->
          !needsCall
              && design.commitsEachBatch()
              && fault.at() <= Math.max(1, settings.records() / settings.batch() - 3);
      case AFTER_TIME -> !needsCall;
    };
  }

  private static boolean comesAfter(Mishap one, Mishap other) {
    return one.trigger() == Trigger.AFTER_RECORDS
        && other.trigger() == Trigger.AFTER_RECORDS
        && one.at() > other.at();
  }

  private int between(int least, int most) {
    return least + random.nextInt(most - least + 1);
  }

  @SafeVarargs
  private <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
