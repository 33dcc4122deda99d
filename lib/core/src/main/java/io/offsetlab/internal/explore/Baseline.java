package io.offsetlab.internal.explore;

import io.offsetlab.internal.history.ClientState;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Commit;
import io.offsetlab.internal.history.Event.Fetch;
import io.offsetlab.internal.history.Event.Handling;
import io.offsetlab.internal.history.Event.Passed;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Event.Poll;
import io.offsetlab.internal.history.Event.Subscribe;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.Log;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.plan.Plan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the run with no fault shows of a subject: its effects, batches, commits, calls and settings.
 */
final class Baseline {
  /** Points beyond so many effects or commits are counted, and never tried. */
  static final int MOST_POINTS = 2000;

  /**
   * Calls that only work in memory, which a kill wipes out anyway, unless they are seen to be slow.
   */
  private static final Pattern IN_MEMORY =
      Pattern.compile(
          "(java\\.(lang\\.(?!Process|Runtime|reflect)|util\\.(?!prefs)|time\\.|math\\.|text\\.|nio\\.charset\\.|nio\\.file\\.Paths?#)"
              + "|kotlin\\.(?!io)|org\\.slf4j\\.|org\\.apache\\.(logging|kafka\\.(common|clients\\.\\w+\\.\\w+Record#))).*");

  private static final long WELL_INSIDE_NANOS = Duration.ofMillis(300).toNanos();
  private static final long SLOW_NANOS = 50_000;

  /** A place that the subject passed, with the number of the effect that each pass belongs to. */
  record Site(
      Trigger trigger, String place, boolean handedOff, boolean mayWrite, List<Long> records) {
    /** Decides only what is tried first. */
    boolean soundsLikeRead() {
      return place.matches(
          ".*#(read|exists|get|is|has|find|select|query|executeQuery|next|contains|size|lines|prepare|set|create(Statement|Query))[^#]*");
    }
  }

  final long effects;

  /** The numbers of the first and last effects of a batch from the middle of the run. */
  final long batchStart;

  final long batchEnd;

  /** For each commit before the end of the run, how many effects came before it. */
  final List<Long> commits = new ArrayList<>();

  /** For each batch, how many effects came before the next poll. */
  final List<Long> batches = new ArrayList<>();

  /** The numbers of the batches after which it polled again with records still unprocessed. */
  final List<Long> buffering = new ArrayList<>();

  final List<Site> sites = new ArrayList<>();

  /** False if its effects are known from a sink alone. */
  final boolean holdsEffects;

  final boolean isCommand;
  final boolean handsOff;

  /** From the first batch to the last effect, and whether a commit fell well inside that. */
  final Duration workTime;

  final boolean commitsInWork;

  /** Whether a partition was committed in parts, which shows a commit inside even quick work. */
  final boolean commitsInParts;

  /** From the first batch to the first commit; zero if there was none. */
  final Duration firstCommit;

  /** Whether the work outlasted the commit of a shorter run, as it cannot outlast a timer. */
  final boolean outlastsEarlierCommit;

  final boolean transactional;
  final boolean subscribes;

  /**
   * How long a share group's record is locked for whoever was given it; zero in any other group.
   */
  final Duration lock;

  private final Map<String, String> settings;

  /** Takes the first commit of a run with fewer records, or zero. */
  Baseline(History history, Plan plan, Duration earlierCommit) {
    long stop = history.stop().time();
    List<Handling> done = history.of(Phase.DONE).limit(MOST_POINTS).toList();
    long[] times = done.stream().mapToLong(Event::time).toArray();
    LongUnaryOperator doneBy = time -> Math.abs(Arrays.binarySearch(times, time) + 1);
    effects = history.records(Phase.DONE).count();
    List<Long> polls = pollsOf(done, history);
    Long middle = polls.isEmpty() ? null : polls.get((polls.size() - 1) / 2);
    batchStart = polls.indexOf(middle) + 1L;
    batchEnd = Math.min(effects, polls.lastIndexOf(middle) + 1L);

    Map<Trigger, List<Passed>> passed =
        history
            .of(Passed.class)
            .filter(each -> each.time() < stop)
            .collect(Collectors.groupingBy(Passed::trigger));
    List<Passed> requests = passed.getOrDefault(Trigger.AT_COMMIT, List.of());
    requests.forEach(commit -> commits.add(doneBy.applyAsLong(commit.time())));
    for (Passed poll : passed.getOrDefault(Trigger.AFTER_BATCHES, List.of())) {
      long before = doneBy.applyAsLong(poll.time());
      batches.add(before);
      if (before < polls.size() && polls.get((int) before) < poll.time()) {
        buffering.add((long) batches.size());
      }
    }
    transactional =
        requests.stream().anyMatch(commit -> commit.place().equals(Passed.TRANSACTIONAL));
    isCommand = plan.runsCommand();
    lock = history.ledger().shares().lock();
    holdsEffects = passed.containsKey(Trigger.BEFORE_RECORD);
    handsOff = history.handsOff();
    long end = history.of(Phase.DONE).mapToLong(Event::time).max().orElse(history.origin());
    workTime = Duration.ofNanos(end - history.origin());
    commitsInWork = requests.stream().anyMatch(commit -> commit.time() < end - WELL_INSIDE_NANOS);
    commitsInParts = commitsInParts(history);
    firstCommit =
        Duration.ofNanos(requests.isEmpty() ? 0 : requests.get(0).time() - history.origin());
    outlastsEarlierCommit =
        !earlierCommit.isZero() && workTime.compareTo(earlierCommit.plusSeconds(1)) > 0;
    Stream.of(Trigger.AT_POINT, Trigger.AFTER_CALL)
        .flatMap(trigger -> passed.getOrDefault(trigger, List.of()).stream())
        .collect(Collectors.groupingBy(Passed::place, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (place, passes) ->
                sites.add(
                    new Site(
                        passes.get(0).trigger(),
                        place,
                        passes.stream().anyMatch(Passed::handedOff),
                        mayWrite(passes, passed),
                        passes.stream()
                            .map(pass -> Math.min(effects, doneBy.applyAsLong(pass.time()) + 1))
                            .toList())));
    subscribes = history.of(Subscribe.class).anyMatch(Subscribe::byGroup);
    settings = history.settingsOf(history.ledger().subscribed().iterator().next());
  }

  private static boolean commitsInParts(History history) {
    return history
        .of(Commit.class)
        .filter(commit -> commit.offset() > 0 && commit.time() < history.stop().time())
        .collect(
            Collectors.groupingBy(
                Commit::partition, Collectors.mapping(Commit::offset, Collectors.toSet())))
        .values()
        .stream()
        .anyMatch(offsets -> offsets.size() > 1);
  }

  /** For each effect, the time of the poll that delivered its record. */
  private static List<Long> pollsOf(List<Handling> done, History history) {
    Map<Integer, Long> lastPoll = new HashMap<>();
    Map<Log, NavigableMap<Long, Long>> deliveries = new HashMap<>();
    for (Event event : history.events()) {
      if (event instanceof Poll) {
        lastPoll.put(event.process(), event.time());
      } else if (event instanceof Fetch fetch) {
        deliveries
            .computeIfAbsent(fetch.log(), log -> new TreeMap<>())
            .put(fetch.offset(), lastPoll.getOrDefault(fetch.process(), 0L));
      }
    }
    return done.stream()
        .map(
            effect ->
                deliveries.getOrDefault(effect.log(), new TreeMap<>()).floorEntry(effect.offset()))
        .map(delivery -> delivery == null ? 0L : delivery.getValue())
        .toList();
  }

  /**
   * A call into the program's own code writes nothing but through the calls that that code makes.
   */
  private static boolean mayWrite(List<Passed> passes, Map<Trigger, List<Passed>> all) {
    String place = passes.get(0).place();
    String callee = "@" + place.replaceFirst("#.*", "") + ":";
    return passes.get(0).trigger() == Trigger.AT_POINT
        || (passes.size() > 2 && passes.stream().allMatch(pass -> pass.nanos() > SLOW_NANOS))
        || (!IN_MEMORY.matcher(place).matches()
            && all.getOrDefault(Trigger.AFTER_CALL, List.of()).stream()
                .noneMatch(other -> other.place().contains(callee)));
  }

  boolean shares() {
    return !lock.isZero();
  }

  boolean isClassic() {
    return !shares()
        && settings.getOrDefault("group.protocol", "classic").equalsIgnoreCase("classic");
  }

  /** True if a rebalance takes every partition away, and not only those that change hands. */
  boolean isEager() {
    return isClassic()
        && !settings
            .getOrDefault("partition.assignment.strategy", "")
            .matches("(?!.*Range).*Cooperative.*");
  }

  /** How long a member may take to hear of a rebalance. */
  Duration heartbeat() {
    return isClassic() ? millis("heartbeat.interval.ms", 3000) : Duration.ofMillis(500);
  }

  Optional<Duration> autoCommitInterval() {
    return Optional.of(millis("auto.commit.interval.ms", 5000))
        .filter(
            any ->
                !shares()
                    && Boolean.parseBoolean(settings.getOrDefault("enable.auto.commit", "true")));
  }

  /** How often it commits by the clock, under auto-commit or as Kafka Streams or Flink. */
  Optional<Duration> commitInterval() {
    return autoCommitInterval()
        .or(
            () ->
                Optional.of(ClientState.frameworkInterval(settings))
                    .filter(time -> !time.isZero()));
  }

  boolean takesCheckpoints() {
    return !settings.getOrDefault(ClientState.CHECKPOINT_INTERVAL, "0").equals("0");
  }

  private Duration millis(String key, long otherwise) {
    return Duration.ofMillis(
        settings.containsKey(key) ? Long.parseLong(settings.get(key)) : otherwise);
  }
}
