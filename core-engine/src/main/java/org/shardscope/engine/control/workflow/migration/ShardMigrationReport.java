package org.shardscope.engine.control.workflow.migration;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.message.TopologyMessages;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.workflow.copy.FlowStatus;
import org.shardscope.engine.control.workflow.copy.Progress;
import org.shardscope.engine.gateway.schema.DdlStrategy;
import org.shardscope.engine.gateway.schema.ManagedChanges;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import vtctldata.Vtctldata.SchemaMigration;

/** One migration on one shard, at one moment, as Vitess reports it. */
record ShardMigrationReport(SchemaMigration message) {
    static Stream<ShardMigrationReport> of(
            LocalTopology topology, MigrationRecord migration, @Nullable MigrationRun run, String obstacle) {
        MigrationStatement change = new MigrationStatement(
                migration.submission(), topology.catalog().server());
        Map<String, FlowStatus> flows =
                run == null || migration.status() != MigrationRecord.Status.RUNNING ? Map.of() : run.statuses();
        Collection<String> shards = !migration.outcome().rows().isEmpty()
                ? migration.outcome().rows().keySet()
                : topology.shards(migration.keyspace()).stream()
                        .map(ReplicaSet::id)
                        .filter(topology::isServing)
                        .map(ShardId::name)
                        .toList();
        return shards.stream().sorted().map(shard -> {
            SchemaMigration.Builder message = common(migration, change).setShard(shard);
            topology.findShard(new ShardId(migration.keyspace(), shard))
                    .ifPresent(found -> message.setTablet(TopologyMessages.alias(found.primary())));
            switch (migration.status()) {
                case QUEUED -> message.setMessage(migration.has(MigrationRecord.Mark.POSTPONE_LAUNCH) ? "" : obstacle);
                case RUNNING -> {
                    message.setLivenessTimestamp(TopologyMessages.time(Instant.now()))
                            .setReadyToComplete(change.isImmediate());
                    Optional.ofNullable(flows.get(shard)).ifPresent(flow -> addProgress(message, migration, flow));
                    Optional.ofNullable(run)
                            .ifPresent(running -> message.setCutoverAttempts(running.cutOverAttempts())
                                    .setMessage(
                                            running.message().isEmpty() ? message.getMessage() : running.message()));
                }
                case COMPLETE -> {
                    long rows = migration.outcome().rows().getOrDefault(shard, 0L);
                    message.setProgress(100)
                            .setEtaSeconds(0)
                            .setReadyToComplete(true)
                            .setRowsCopied(rows)
                            .setTableRows(rows);
                }
                case FAILED, CANCELLED -> {}
            }
            return new ShardMigrationReport(message.build());
        });
    }

    private static SchemaMigration.Builder common(MigrationRecord migration, MigrationStatement change) {
        ManagedChanges.Submission submission = migration.submission();
        SchemaMigration.Builder message = SchemaMigration.newBuilder()
                .setUuid(migration.uuid())
                .setKeyspace(migration.keyspace())
                .setSchema(migration.keyspace())
                .setTable(change.table().name())
                .setMigrationStatement(submission.sql())
                .setStrategy(
                        submission.strategy().name().equals("mysql")
                                ? SchemaMigration.Strategy.MYSQL
                                : SchemaMigration.Strategy.VITESS)
                .setOptions(submission.strategy().options())
                .setMigrationContext(submission.context())
                .setStatus(SchemaMigration.Status.valueOf(migration.status().name()))
                .setDdlAction(
                        change.ddl().kind() == ObjectKind.INDEX
                                ? "alter"
                                : change.ddl()
                                        .action()
                                        .name()
                                        .toLowerCase(Locale.ROOT)
                                        .replaceFirst("_.*", ""))
                .setMessage(migration.outcome().message())
                .setRetries(migration.outcome().retries())
                .setEtaSeconds(-1)
                .setPostponeLaunch(migration.has(MigrationRecord.Mark.POSTPONE_LAUNCH))
                .setPostponeCompletion(migration.has(MigrationRecord.Mark.POSTPONE_COMPLETION))
                .setAllowConcurrent(submission.strategy().has(DdlStrategy.ALLOW_CONCURRENT))
                .setIsView(change.ddl().kind() == ObjectKind.VIEW)
                .setIsImmediateOperation(change.isImmediate());
        migration
                .time(MigrationRecord.Moment.ADDED)
                .map(TopologyMessages::time)
                .ifPresent(time -> message.setAddedAt(time).setRequestedAt(time));
        migration
                .time(MigrationRecord.Moment.STARTED)
                .map(TopologyMessages::time)
                .ifPresent(message::setStartedAt);
        migration.time(MigrationRecord.Moment.ENDED).map(TopologyMessages::time).ifPresent(message::setCompletedAt);
        if (migration.status() == MigrationRecord.Status.CANCELLED) {
            message.setCancelledAt(message.getCompletedAt());
        }
        return message;
    }

    private static void addProgress(SchemaMigration.Builder message, MigrationRecord migration, FlowStatus flow) {
        long copied = flow.rowsCopied();
        long total = flow.rowsExpected();
        boolean done = flow.progress() != null && flow.cursors().stream().allMatch(Progress.Cursor::done);
        Duration spent =
                Duration.between(migration.time(MigrationRecord.Moment.STARTED).orElseThrow(), Instant.now());
        message.setRowsCopied(copied)
                .setTableRows(total)
                .setProgress(done ? 100 : total == 0 ? 0 : 100f * copied / total)
                .setEtaSeconds(
                        done ? 0 : copied == 0 ? -1 : Math.ceilDiv(spent.toMillis() * (total - copied) / copied, 1000))
                .setReadyToComplete(flow.isCloseBehind(MigrationRun.READY_LAG))
                .setMessage(flow.message())
                .setStage(
                        migration.has(MigrationRecord.Mark.CUTTING_OVER)
                                ? "swapping tables"
                                : done ? "following changes" : "copying rows");
        Optional.ofNullable(flow.throttledAt())
                .ifPresent(time -> message.setLastThrottledAt(TopologyMessages.time(time))
                        .setComponentThrottled(done ? "vplayer" : "vcopier"));
    }

    boolean isMatchedBy(Predicate<String> wanted) {
        return Stream.of(
                        message.getUuid(),
                        message.getMigrationContext(),
                        message.getStatus().name().toLowerCase(Locale.ROOT))
                .anyMatch(wanted);
    }
}
