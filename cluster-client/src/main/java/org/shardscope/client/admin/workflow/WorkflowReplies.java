package org.shardscope.client.admin.workflow;

import binlogdata.Binlogdata;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.shardscope.client.admin.workflow.Flow.Feed;
import org.shardscope.client.admin.workflow.Flow.State;
import org.shardscope.client.support.Wire;
import vtctldata.Vtctldata;

/** Turns what {@code GetWorkflows} answers into workflows. */
final class WorkflowReplies {

    /** vtctld reports the time since 1970 for a stream that has seen no event, and 2^63 for one that copies. */
    private static final Duration IMPLAUSIBLE_LAG = Duration.ofDays(3650);

    private WorkflowReplies() {}

    /** Leaves out the streams of online schema changes, and folds each reverse workflow into its original. */
    static List<Workflow> fold(List<Vtctldata.Workflow> replies) {
        Map<String, Workflow> byId = new TreeMap<>();
        replies.stream()
                .filter(reply -> !reply.getWorkflowType().equals("OnlineDDL"))
                .map(WorkflowReplies::workflow)
                .forEach(workflow -> byId.put(workflow.id(), workflow));
        for (Workflow workflow : List.copyOf(byId.values())) {
            String reverseId = workflow.source().keyspace() + "." + workflow.name() + Flow.REVERSE;
            Workflow reverse = byId.get(reverseId);
            if (reverse != null && reverse.source().equals(workflow.target())) {
                byId.remove(reverseId);
                byId.put(workflow.id(), workflow.with(Optional.of(reverse.forward()), Traffic.UNKNOWN));
            }
        }
        return List.copyOf(byId.values());
    }

    private static Workflow workflow(Vtctldata.Workflow reply) {
        List<Vtctldata.Workflow.Stream> streams = reply.getShardStreamsMap().values().stream()
                .flatMap(shard -> shard.getStreamsList().stream())
                .toList();
        Workflow.Kind kind =
                switch (reply.getWorkflowType()) {
                    case "Reshard" -> Workflow.Kind.RESHARD;
                    case "MoveTables" -> Workflow.Kind.MOVE_TABLES;
                    case "CreateLookupIndex" -> Workflow.Kind.LOOKUP_VINDEX;
                    default -> Workflow.Kind.OTHER;
                };
        return new Workflow(
                kind,
                extent(reply),
                side(reply.getSource()),
                side(reply.getTarget()),
                kind == Workflow.Kind.RESHARD ? List.of() : tables(streams),
                flow(reply, streams),
                Optional.empty(),
                Traffic.UNKNOWN);
    }

    private static Workflow.Extent extent(Vtctldata.Workflow reply) {
        if (!reply.getOptions().getTenantId().isEmpty()) {
            return Workflow.Extent.ONE_TENANT;
        }
        return reply.getWorkflowSubType().equals("Partial") ? Workflow.Extent.SOME_SHARDS : Workflow.Extent.ALL_ROWS;
    }

    private static Workflow.Side side(Vtctldata.Workflow.ReplicationLocation location) {
        return new Workflow.Side(
                location.getKeyspace(),
                location.getShardsList().stream().sorted().toList());
    }

    private static List<String> tables(List<Vtctldata.Workflow.Stream> streams) {
        return streams.stream()
                .flatMap(stream -> stream.getBinlogSource().getFilter().getRulesList().stream())
                .map(Binlogdata.Rule::getMatch)
                .filter(table -> !table.startsWith("/"))
                .distinct()
                .sorted()
                .toList();
    }

    private static Flow flow(Vtctldata.Workflow reply, List<Vtctldata.Workflow.Stream> streams) {
        List<Feed> feeds = streams.stream()
                .map(WorkflowReplies::feed)
                .sorted(Comparator.comparing(Feed::target).thenComparing(Feed::source))
                .toList();
        long lag = reply.getMaxVReplicationTransactionLag();
        boolean measured = !feeds.isEmpty()
                && feeds.stream().allMatch(feed -> feed.state() == State.FOLLOWING)
                && lag >= 0
                && lag < IMPLAUSIBLE_LAG.toSeconds();
        return new Flow(
                reply.getTarget().getKeyspace(),
                reply.getName(),
                feeds,
                measured ? Optional.of(Duration.ofSeconds(lag)) : Optional.empty(),
                streams.stream()
                        .flatMap(stream -> Wire.instant(stream.getTimeUpdated()).stream())
                        .min(Comparator.naturalOrder()),
                !reply.getWorkflowSubType().equals("AtomicCopy")
                        || feeds.stream().noneMatch(Feed::copying));
    }

    private static Feed feed(Vtctldata.Workflow.Stream stream) {
        // A stream that has just been made says Running, though it has not begun to copy.
        boolean copying = stream.getCopyStatesCount() > 0
                || stream.getState().equals("Copying")
                || (stream.getPosition().isEmpty() && !stream.getMessage().startsWith("Stopped after copy"));
        State state =
                switch (stream.getState()) {
                    case "Error" -> State.ERROR;
                    case "Stopped" -> stream.getMessage().equals("FROZEN") ? State.FROZEN : State.STOPPED;
                    case "Init", "Copying" -> State.COPYING;
                    case "Running", "Lagging" -> copying ? State.COPYING : State.FOLLOWING;
                    default -> State.UNKNOWN;
                };
        long throttledAt = stream.getThrottlerStatus().getTimeThrottled().getSeconds();
        return new Feed(
                stream.getBinlogSource().getShard(),
                stream.getShard(),
                state,
                copying && state != State.FROZEN,
                stream.getRowsCopied(),
                (state == State.COPYING || state == State.FOLLOWING)
                        && throttledAt > 0
                        && throttledAt >= stream.getTimeUpdated().getSeconds(),
                state == State.FROZEN ? "" : stream.getMessage());
    }
}
