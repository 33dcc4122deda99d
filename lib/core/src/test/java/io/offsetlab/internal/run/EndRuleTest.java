package io.offsetlab.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.Fate;
import io.offsetlab.Verdict;
import io.offsetlab.internal.history.ClientState;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.Event.Alteration;
import io.offsetlab.internal.history.Event.Change;
import io.offsetlab.internal.history.Event.Client;
import io.offsetlab.internal.history.Event.Death;
import io.offsetlab.internal.history.Event.Exit;
import io.offsetlab.internal.history.Event.Fired;
import io.offsetlab.internal.history.Event.Idle;
import io.offsetlab.internal.history.Event.Members;
import io.offsetlab.internal.history.Event.Removal;
import io.offsetlab.internal.history.Event.Role;
import io.offsetlab.internal.history.Event.Survey;
import io.offsetlab.internal.history.Event.Suspended;
import io.offsetlab.internal.history.Event.Workers;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.plan.FaultSpec;
import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.verdict.Judge;
import io.offsetlab.internal.verdict.Judgement;
import io.offsetlab.internal.verdict.Story;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class EndRuleTest {
  private static Ending after(Story story, double seconds) {
    return new EndRule(story.history.ledger()).at(story.time + (long) (seconds * 1e9));
  }

  private static PlannedFault timer(Action action, int seconds) {
    return PlannedFault.of(FaultSpec.of(action).when(Trigger.AFTER_TIME, seconds * 1_000_000_000L));
  }

  private static Story done(PlannedFault... faults) {
    return new Story(1, 10, faults).fetch(0, 10).process(0, 0, 10).commit(0, 10);
  }

  private static Story oneDropped() {
    return new Story(1, 10).fetch(0, 10).process(0, 0, 9).commit(0, 10);
  }

  @Test
  void aRunIsDrainedOnlyAfterOneMorePoll() {
    assertThat(after(done().survey(), 1)).isEqualTo(Ending.RUNNING);
    assertThat(after(done().poll(0.1, false), 0)).isEqualTo(Ending.DRAINED);
  }

  @Test
  void aReplacementThatHasRecordsToRepeatIsWaitedFor() {
    Story story = new Story(1, 10).fetch(0, 10).process(0, 0, 10).halt();
    assertThat(after(story.poll(10, false), 0)).isEqualTo(Ending.RUNNING);
  }

  @Test
  void aDroppedRecordIsLostOnceTheConsumerHasPolledThroughTheQuietTime() {
    Story story = oneDropped();
    assertThat(after(story.poll(4.5, false), 0)).isEqualTo(Ending.RUNNING);
    assertThat(after(story.poll(1, false), 0)).isEqualTo(Ending.QUIET);
    assertThat(Judge.judge(story.end(Ending.QUIET)).verdict()).isEqualTo(Verdict.LOST);
  }

  @Test
  void aFrameworksFirstCheckpointOrCommitMayComeLongAfterItsInterval() {
    for (String key :
        List.of(ClientState.CHECKPOINT_INTERVAL, ClientState.STREAMS_COMMIT_INTERVAL)) {
      Story story = new Story(1, 10);
      story.add(at -> new Client(at, 1, 0, Map.of("group.id", "group", key, "500")));
      story.fetch(0, 10).process(0, 0, 9);
      assertThat(after(story.poll(19, false), 0)).isEqualTo(Ending.RUNNING);
      assertThat(after(story.poll(2, false), 0)).isEqualTo(Ending.QUIET);
    }
  }

  @Test
  void timeInWhichTheConsumerDidNotRunIsNoQuiet() {
    assertThat(after(oneDropped().poll(1, false), 50)).isEqualTo(Ending.RUNNING);
  }

  @Test
  void pendingWorkIsWaitedForAndThenUncertain() {
    Story story = oneDropped();
    assertThat(after(story.poll(59, true), 0)).isEqualTo(Ending.RUNNING);
    assertThat(after(story.poll(2, true), 0)).isEqualTo(Ending.PATIENCE);
    Judgement judgement = Judge.judge(story.end(Ending.PATIENCE));
    assertThat(judgement.records(Fate.UNCERTAIN)).hasToString("9");
    assertThat(judgement.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void workInAProcessThatWasNeverGivenTheRecordHoldsNothingUp() {
    assertThat(after(oneDropped().halt().poll(1.5, true), 0)).isEqualTo(Ending.QUIET);
  }

  @Test
  void aSlowStartIsWaitedForUpToTheTimeLimitAndIsThenNoStuckGroup() {
    Story story = new Story(1, 10).fetch(0, 10).process(0, 0, 3).die().start(Role.REPLACEMENT);
    assertThat(after(story, 590)).isEqualTo(Ending.RUNNING);
    assertThat(after(story, 601)).isEqualTo(Ending.TIME_LIMIT);
    assertThat(Judge.judge(story.end(Ending.TIME_LIMIT)).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void aDeadMemberThatIsStillInTheGroupIsWaitedOutForItsOwnSession() {
    Story story = new Story(1, 10);
    story.add(
        at -> new Client(at, 1, 0, Map.of("group.id", "group", "session.timeout.ms", "120000")));
    story.add(at -> new Exit(at, 1, Death.KILLED, 137, "", 0)).add(at -> new Removal(at, 1, false));
    story.start(Role.REPLACEMENT).subscribe();
    assertThat(after(story.poll(130, false, "dead"), 0)).isEqualTo(Ending.RUNNING);
    assertThat(after(story.poll(21, false), 0)).isEqualTo(Ending.QUIET);
  }

  @Test
  void aReplacementThatIsSlowToJoinIsNotStuck() {
    Story story = new Story(1, 10).fetch(0, 10).process(0, 0, 5).die();
    story.start(Role.REPLACEMENT).subscribe();
    assertThat(after(pollOutsideTheGroup(story, 40), 0)).isEqualTo(Ending.RUNNING);
    assertThat(after(story.poll(1, false), 0)).as("just joined").isEqualTo(Ending.RUNNING);
  }

  @Test
  void aReplacementThatNeverJoinsLeavesItsRecordsUncertain() {
    Story story = new Story(1, 10).fetch(0, 10).process(0, 0, 5).die();
    story.start(Role.REPLACEMENT).subscribe();
    assertThat(after(pollOutsideTheGroup(story, 62), 0)).isEqualTo(Ending.PATIENCE);
    assertThat(Judge.judge(story.end(Ending.PATIENCE)).records(Fate.UNCERTAIN)).hasToString("5-9");
  }

  private static Story pollOutsideTheGroup(Story story, int seconds) {
    RecordSet written = story.history.ledger().survey().written();
    Map<String, Members> groups = Map.of("group", new Members(Set.of(), true));
    for (int step = 0; step < seconds * 5; step++) {
      story.time += 200_000_000L;
      story
          .add(at -> new Survey(at, written, Map.of(), groups))
          .add(at -> new Idle(at, story.process, 0, false, false))
          .add(at -> new Workers(at, story.process, false));
    }
    return story;
  }

  @Test
  void aMemberIsGivenUpAfterThreeRestartsThatGetNoFurther() {
    Story story = new Story(1, 10).fetch(0, 10).process(0, 0, 3).halt().halt().die();
    assertThat(after(story, 0)).isEqualTo(Ending.RUNNING);
    assertThat(after(story.start(Role.REPLACEMENT).join().die(), 0)).isEqualTo(Ending.RESTARTS);
  }

  @Test
  void aFaultOnATimerHoldsADrainedRunUntilItHasFired() {
    Story story = done(timer(Action.KILL, 70));
    assertThat(after(story.poll(75, false), 0)).isEqualTo(Ending.RUNNING);
    story.add(at -> new Fired(at, 1, 0)).halt();
    assertThat(after(story.poll(0.1, false), 0)).isEqualTo(Ending.DRAINED);
  }

  @Test
  void aSleepOfTheLabsOwnDoesNotUseUpTheTimeLimit() {
    Story story = new Story(1, 10);
    story.time += 3_600_000_000_000L;
    assertThat(after(story, 0)).isEqualTo(Ending.TIME_LIMIT);
    assertThat(after(story.add(at -> new Suspended(at, 3_600_000_000_000L)), 0))
        .isEqualTo(Ending.RUNNING);
  }

  @Test
  void aConsumerThatCannotReachKafkaIsNotStuck() {
    Story story = new Story(1, 10).add(at -> new Change(at, Alteration.BROKER_KILLED, 1));
    story.time += 61_000_000_000L;
    assertThat(after(story.add(at -> new Idle(at, 1, 0, false, false)), 0))
        .isEqualTo(Ending.UNAVAILABLE);
    assertThat(Judge.judge(story.end(Ending.UNAVAILABLE)).records(Fate.STUCK)).hasToString("none");
  }
}
