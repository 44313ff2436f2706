package org.shardscope.engine.control.workflow;

import static java.util.stream.Collectors.joining;
import static org.shardscope.engine.sql.Printer.identifier;

import binlogdata.Binlogdata;
import com.google.common.base.CaseFormat;
import io.vitess.proto.Topodata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.control.message.TopologyMessages;
import org.shardscope.engine.control.workflow.copy.CopyFlow;
import org.shardscope.engine.control.workflow.copy.FlowStatus;
import org.shardscope.engine.control.workflow.copy.Progress;
import org.shardscope.engine.tablet.TabletAlias;
import vtctldata.Vtctldata;
import vtctldata.Vtctldata.WorkflowStatusResponse;

/** A workflow at one moment, in Vitess's messages. These have a stream for each pair of a source and a target. */
final class WorkflowMessages {
    private record Pair(int id, ShardId from, ShardId to, FlowStatus status) {
        Stream<Progress.Cursor> cursors() {
            return status.cursors().stream().filter(cursor -> cursor.source().equals(from.toString()));
        }

        String position() {
            Progress progress = status.progress();
            String checkpoint = progress == null ? "" : progress.checkpoints().getOrDefault(from.toString(), "");
            return checkpoint.replaceFirst("\\|.*", "");
        }
    }

    private final WorkflowManager.Named named;
    private final LocalWorkflow workflow;
    private final List<FlowStatus> statuses = new ArrayList<>();
    private final List<Pair> pairs = new ArrayList<>();

    WorkflowMessages(WorkflowManager.Named named) {
        this.named = named;
        workflow = named.workflow();
        for (LocalWorkflow.Leg leg : workflow.legs(named.reversed())) {
            FlowStatus status = statusOf(leg.flow());
            statuses.add(status);
            for (ShardId to : leg.lane().to()) {
                int id = 0;
                for (ShardId from : leg.lane().from()) {
                    if (workflow.blueprint.kind() != Blueprint.Kind.RESHARD
                            || KeyRange.parse(from.name()).intersects(KeyRange.parse(to.name()))) {
                        pairs.add(new Pair(++id, from, to, status));
                    }
                }
            }
        }
    }

    private FlowStatus statusOf(CopyFlow flow) {
        if (!workflow.failure().isEmpty()) {
            return new FlowStatus(FlowStatus.State.ERROR, workflow.failure(), null, null);
        }
        if (named.frozen()) {
            return new FlowStatus(FlowStatus.State.STOPPED, "FROZEN", null, null);
        }
        FlowStatus status = flow.status();
        if (workflow.standing().phase() == WorkflowState.Phase.PREPARING) {
            return new FlowStatus(FlowStatus.State.COPYING, "Making the target's tables", null, null);
        }
        return workflow.blueprint.kind() == Blueprint.Kind.LOOKUP && flow.isCopied()
                ? new FlowStatus(FlowStatus.State.STOPPED, "Stopped after copy.", status.progress(), null)
                : status;
    }

    List<Topodata.TabletAlias> targetTablets() {
        return pairs.stream().map(Pair::to).distinct().map(this::primaryOf).toList();
    }

    Vtctldata.Workflow workflow() {
        long lag = statuses.stream()
                .flatMap(status -> lagOf(status).stream())
                .mapToLong(Duration::toSeconds)
                .max()
                .orElse(0);
        Vtctldata.Workflow.Builder message = Vtctldata.Workflow.newBuilder()
                .setName(named.name())
                .setSource(location(workflow.blueprint.from(named.reversed())))
                .setTarget(location(workflow.blueprint.to(named.reversed())))
                .setWorkflowType(workflow.blueprint.kind().label)
                .setWorkflowSubType("None")
                .setMaxVReplicationLag(lag)
                .setMaxVReplicationTransactionLag(lag);
        pairs.stream()
                .collect(Collectors.groupingBy(Pair::to))
                .forEach((shard, own) -> message.putShardStreams(
                        "%s/%s"
                                .formatted(
                                        shard.name(),
                                        new TabletAlias(primaryOf(shard).getUid())),
                        Vtctldata.Workflow.ShardStream.newBuilder()
                                .addAllStreams(own.stream().map(this::stream).toList())
                                .setIsPrimaryServing(
                                        workflow.topology.findShard(shard).isPresent()
                                                && workflow.topology.isServing(shard))
                                .build()));
        return message.build();
    }

    private static Vtctldata.Workflow.ReplicationLocation location(Blueprint.Side side) {
        return Vtctldata.Workflow.ReplicationLocation.newBuilder()
                .setKeyspace(side.keyspace())
                .addAllShards(side.shards())
                .build();
    }

    private Vtctldata.Workflow.Stream stream(Pair pair) {
        FlowStatus status = pair.status();
        Vtctldata.Workflow.Stream.Builder stream = Vtctldata.Workflow.Stream.newBuilder()
                .setId(pair.id())
                .setShard(pair.to().name())
                .setTablet(primaryOf(pair.to()))
                .setBinlogSource(source(pair))
                .setPosition(pair.position())
                .setState(label(status))
                .setDbName(pair.to().keyspace())
                .setMessage(status.message())
                .setRowsCopied(rowsCopied(pair))
                .addTabletTypes(Topodata.TabletType.PRIMARY);
        status.appliedUpTo()
                .map(TopologyMessages::time)
                .ifPresent(time -> stream.setTransactionTimestamp(time).setTimeUpdated(time));
        Optional.ofNullable(status.throttledAt())
                .ifPresent(time -> stream.getThrottlerStatusBuilder()
                        .setComponentThrottled(status.state() == FlowStatus.State.COPYING ? "vcopier" : "vplayer")
                        .setTimeThrottled(TopologyMessages.time(time)));
        pair.cursors()
                .filter(cursor -> !cursor.done())
                .forEach(cursor -> stream.addCopyStatesBuilder()
                        .setTable(cursor.table())
                        .setLastPk(String.join(", ", cursor.last()))
                        .setStreamId(pair.id()));
        return stream.build();
    }

    /** The gateway places a lookup's entries, so all the rows of a source count on its first stream. */
    private long rowsCopied(Pair pair) {
        if (workflow.blueprint.kind() == Blueprint.Kind.LOOKUP) {
            return pair.to().equals(pairs.getFirst().to())
                    ? pair.cursors().mapToLong(Progress.Cursor::copied).sum()
                    : 0;
        }
        return pair.cursors()
                .mapToLong(cursor -> cursor.written().getOrDefault(pair.to().toString(), 0L))
                .sum();
    }

    private Binlogdata.BinlogSource source(Pair pair) {
        Binlogdata.BinlogSource.Builder source = Binlogdata.BinlogSource.newBuilder()
                .setKeyspace(pair.from().keyspace())
                .setShard(pair.from().name());
        switch (workflow.procedure) {
            case Reshard _ ->
                source.getFilterBuilder()
                        .addRulesBuilder()
                        .setMatch("/.*")
                        .setFilter(pair.to().name());
            case MoveTables _ ->
                workflow.blueprint
                        .tables()
                        .forEach(table -> source.getFilterBuilder()
                                .addRulesBuilder()
                                .setMatch(table)
                                .setFilter("select * from " + identifier(table)));
            case LookupBackfill lookup ->
                source.setStopAfterCopy(true)
                        .getFilterBuilder()
                        .addRulesBuilder()
                        .setMatch(lookup.spec().table().name())
                        .setFilter(lookup.spec().query());
        }
        return source.build();
    }

    WorkflowStatusResponse status() {
        WorkflowStatusResponse.Builder response = WorkflowStatusResponse.newBuilder()
                .setTrafficState((named.reversed()
                                ? workflow.standing().routing(WorkflowState.ALL_TRAFFIC, false)
                                : workflow.standing())
                        .traffic());
        List<Progress.Cursor> cursors =
                statuses.stream().flatMap(status -> status.cursors().stream()).toList();
        if (!cursors.stream().allMatch(Progress.Cursor::done)) {
            cursors.stream()
                    .collect(Collectors.groupingBy(Progress.Cursor::table))
                    .forEach((table, own) -> {
                        long copied =
                                own.stream().mapToLong(Progress.Cursor::copied).sum();
                        long total = own.stream()
                                .mapToLong(Progress.Cursor::expected)
                                .sum();
                        response.putTableCopyState(
                                table,
                                WorkflowStatusResponse.TableCopyState.newBuilder()
                                        .setRowsCopied(copied)
                                        .setRowsTotal(total)
                                        .setRowsPercentage(total == 0 ? 100 : 100f * copied / total)
                                        .build());
                    });
        }
        pairs.stream()
                .collect(Collectors.groupingBy(Pair::to))
                .forEach((shard, own) -> response.putShardStreams(
                        shard.toString(),
                        WorkflowStatusResponse.ShardStreams.newBuilder()
                                .addAllStreams(own.stream().map(this::state).toList())
                                .build()));
        return response.build();
    }

    private WorkflowStatusResponse.ShardStreamState state(Pair pair) {
        Stream<String> lag = lagOf(pair.status()).stream().map(behind -> "VStream Lag: " + behind.toSeconds() + "s");
        return WorkflowStatusResponse.ShardStreamState.newBuilder()
                .setId(pair.id())
                .setTablet(primaryOf(pair.to()))
                .setSourceShard(pair.from().toString())
                .setPosition(pair.position())
                .setStatus(label(pair.status()))
                .setInfo(Stream.concat(lag, Stream.of(pair.status().message()))
                        .filter(part -> !part.isEmpty())
                        .collect(joining("; ")))
                .build();
    }

    /** The gateway itself keeps a lookup up to date. */
    private Optional<Duration> lagOf(FlowStatus status) {
        return status.lag().filter(_ -> workflow.blueprint.kind() != Blueprint.Kind.LOOKUP);
    }

    private static String label(FlowStatus status) {
        return CaseFormat.UPPER_UNDERSCORE.to(
                CaseFormat.UPPER_CAMEL, status.state().name());
    }

    private Topodata.TabletAlias primaryOf(ShardId shard) {
        return workflow.topology
                .findShard(shard)
                .map(found -> TopologyMessages.alias(found.primary()))
                .orElse(Topodata.TabletAlias.getDefaultInstance());
    }
}
