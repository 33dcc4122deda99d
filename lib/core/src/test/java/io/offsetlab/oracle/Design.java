package io.offsetlab.oracle;

/** A way to write a poll loop: where its work runs, and when it commits. */
enum Design {
  SYNC_AUTO(Shape.SYNC, Commit.AUTO),
  SYNC_FIRST(Shape.SYNC, Commit.FIRST),
  SYNC_AFTER(Shape.SYNC, Commit.AFTER),
  POOL_AUTO(Shape.POOL, Commit.AUTO),
  POOL_FIRST(Shape.POOL, Commit.FIRST),
  POOL_AFTER(Shape.POOL, Commit.AFTER),
  POOL_DONE(Shape.POOL, Commit.DONE),
  FUTURES_FIRST(Shape.FUTURES, Commit.FIRST),
  FUTURES_AFTER(Shape.FUTURES, Commit.AFTER),
  SCHEDULER_FIRST(Shape.SCHEDULER, Commit.FIRST),
  SCHEDULER_DONE(Shape.SCHEDULER, Commit.DONE),
  TIMER_AUTO(Shape.TIMER, Commit.AUTO),
  TRANSACTION_FIRST(Shape.TRANSACTION, Commit.FIRST),
  TRANSACTION_AFTER(Shape.TRANSACTION, Commit.AFTER),
  TRANSACTION_INSIDE(Shape.TRANSACTION, Commit.INSIDE),
  FRESH_TRANSACTIONAL_ID(Shape.TRANSACTION, Commit.INSIDE),
  SEEKS_BACK(Shape.SEEK, Commit.AFTER),
  SEEKS_BACK_ONE_PARTITION(Shape.SEEK, Commit.AFTER),
  OWN_OFFSETS_FIRST(Shape.OWN_OFFSETS, Commit.FIRST),
  OWN_OFFSETS_AFTER(Shape.OWN_OFFSETS, Commit.AFTER),
  ASSIGN_FIRST(Shape.ASSIGN, Commit.FIRST),
  ASSIGN_AFTER(Shape.ASSIGN, Commit.AFTER),
  DROPS_ONE(Shape.SYNC, Commit.AFTER),
  BUFFER_FOR_GOOD(Shape.BUFFER, Commit.FIRST),
  BUFFER_FLUSHED_AT_STOP(Shape.BUFFER, Commit.FIRST);

  enum Shape {
    SYNC,
    POOL,
    FUTURES,
    SCHEDULER,
    TIMER,
    TRANSACTION,
    SEEK,
    OWN_OFFSETS,
    ASSIGN,
    BUFFER
  }

  enum Commit {
    AUTO,
    /** Each batch, before its work. */
    FIRST,
    /** Each batch, once its work is over. */
    AFTER,
    /** Up to the oldest record that is still at work, while polling goes on. */
    DONE,
    /** In the transaction that holds the batch's output. */
    INSIDE
  }

  final Shape shape;
  final Commit commit;

  Design(Shape shape, Commit commit) {
    this.shape = shape;
    this.commit = commit;
  }

  /** Whether the work runs on other threads than the one that polls. */
  boolean handsOff() {
    return switch (shape) {
      case POOL, FUTURES, SCHEDULER, TIMER -> true;
      default -> false;
    };
  }

  /** Whether the consumer itself sends Kafka a commit for each batch. */
  boolean commitsEachBatch() {
    return shape != Shape.OWN_OFFSETS && (commit == Commit.FIRST || commit == Commit.AFTER);
  }
}
