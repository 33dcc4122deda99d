package io.offsetlab.internal.cluster;

import static java.util.stream.Collectors.toSet;

import io.offsetlab.LabException;
import io.offsetlab.internal.history.Event.Members;
import io.offsetlab.internal.support.Await;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** One consumer group, as its coordinator sees it. */
public final class Group {

  private final Cluster cluster;
  private final String name;

  Group(Cluster cluster, String name) {
    this.cluster = cluster;
    this.name = name;
  }

  public String name() {
    return name;
  }

  /** The next offset that the group would read, for each partition that has a commit. */
  public Map<TopicPartition, Long> committed() {
    Map<TopicPartition, Long> committed = new HashMap<>();
    Topic.tolerating(
        GroupIdNotFoundException.class,
        () ->
            cluster
                .ask(
                    "read the offsets of group " + name,
                    admin -> admin.listConsumerGroupOffsets(name).partitionsToOffsetAndMetadata())
                .forEach(
                    (partition, commit) -> {
                      if (commit != null) {
                        committed.put(partition, commit.offset());
                      }
                    }));
    return committed;
  }

  public void commit(Map<TopicPartition, Long> offsets) {
    Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
    offsets.forEach((partition, offset) -> commits.put(partition, new OffsetAndMetadata(offset)));
    cluster.ask(
        "commit for group " + name, admin -> admin.alterConsumerGroupOffsets(name, commits).all());
  }

  // groupState() replaces state(), but a user's build may hand the lab a 3.x client without it.
  @SuppressWarnings("removal")
  public Members members() {
    return describe()
        .map(
            group ->
                new Members(
                    group.members().stream().map(MemberDescription::consumerId).collect(toSet()),
                    group.state().toString().equals("Stable")))
        .orElse(new Members(Set.of(), false));
  }

  private Optional<ConsumerGroupDescription> describe() {
    try {
      return Optional.ofNullable(
          cluster
              .ask(
                  "describe group " + name,
                  admin -> admin.describeConsumerGroups(List.of(name)).all())
              .get(name));
    } catch (LabException e) {
      if (e.getCause() instanceof GroupIdNotFoundException) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Removes every member at once. Only for a group whose members are all dead. */
  public void removeAllMembers() {
    Await.until(
        "the dead members to leave group " + name, Cluster.CALL_LIMIT, this::removeAllMembersOnce);
  }

  private boolean removeAllMembersOnce() {
    if (members().ids().isEmpty()) {
      return true;
    }
    try {
      cluster.ask(
          "remove the members of " + name,
          admin ->
              admin
                  .removeMembersFromConsumerGroup(name, new RemoveMembersFromConsumerGroupOptions())
                  .all());
    } catch (LabException | IllegalArgumentException e) {
      // A member may leave by itself between the look and the call, which then fails.
      if (!members().ids().isEmpty()) {
        throw e;
      }
    }
    return members().ids().isEmpty();
  }

  /**
   * Removes one dead member and leaves the survivors alone. Admin can single out static members
   * only, so this sends the LeaveGroup request that the member would have sent.
   *
   * @return false if that cannot be done, as on a listener that needs a login
   */
  public boolean removeMember(String memberId) {
    if (!cluster
        .backend()
        .connection()
        .getOrDefault("security.protocol", "PLAINTEXT")
        .equals("PLAINTEXT")) {
      return false;
    }
    Optional<Node> coordinator = describe().map(ConsumerGroupDescription::coordinator);
    return coordinator.isEmpty() || LeaveGroup.send(coordinator.get(), name, memberId);
  }

  /** Deletes the group, and so its offsets, if it exists. */
  public void delete() {
    removeAllMembers();
    Topic.tolerating(
        GroupIdNotFoundException.class,
        () ->
            cluster.ask(
                "delete group " + name, admin -> admin.deleteConsumerGroups(List.of(name)).all()));
  }
}
