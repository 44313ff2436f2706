package org.shardscope.engine.control.workflow.copy;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.engine.binlog.Checkpoint;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** The points from which a flow can begin, and the checks that one is still good. */
final class StartingPoints {
    /** What was copied cannot be brought up to date, so the copy must begin again. */
    static final class Stale extends RuntimeException {
        private static final long serialVersionUID = 1;

        Stale(String reason) {
            super(reason);
        }
    }

    private final Primaries primaries;
    private final CopyRoute route;
    private final PrimaryConnections links;
    private final List<TableCopy> tables;

    StartingPoints(Primaries primaries, CopyRoute route, PrimaryConnections links, List<TableCopy> tables) {
        this.primaries = primaries;
        this.route = route;
        this.links = links;
        this.tables = tables;
    }

    /** Empties the targets, with every row still to copy. */
    Progress afresh() {
        Map<String, Long> losses = losses();
        route.empty().accept(links);
        Progress start = withTargetsEqual();
        List<Progress.Cursor> cursors = new ArrayList<>();
        for (TableCopy table : tables) {
            for (ShardId shard : table.sourceShards()) {
                long total = table.source().count(links.to(shard));
                cursors.add(new Progress.Cursor(
                        table.name(), shard.toString(), Progress.Cursor.Stage.WAITING, List.of(), total, 0, Map.of()));
            }
        }
        return new Progress(start.checkpoints(), losses, start.definitions(), cursors, start.appliedUpTo());
    }

    /** For targets that will equal the sources by the time the flow runs. */
    Progress withTargetsEqual() {
        Map<String, Long> losses = losses();
        long now = System.currentTimeMillis();
        Map<String, String> checkpoints = new TreeMap<>();
        for (ShardId shard : route.followed()) {
            // The logs are kept from before the checkpoint is taken, since they are purged within moments.
            primaries.retainLogs(shard, route.owner(), "");
            Checkpoint start = checkpoint(shard);
            primaries.retainLogs(shard, route.owner(), start.resume().toString());
            checkpoints.put(shard.toString(), start.toString());
        }
        return new Progress(checkpoints, losses, definitions(), List.of(), now);
    }

    private Checkpoint checkpoint(ShardId shard) {
        try {
            return Checkpoint.beforeCopy(links.to(shard));
        } catch (SqlError e) {
            throw e.is(ErrorCode.GENERAL) ? Faults.passing(e.getMessage()) : e;
        }
    }

    void requireSameHistory(Progress progress) {
        losses().forEach((shard, losses) -> {
            if (!losses.equals(progress.losses().get(shard))) {
                throw new Stale("Shard " + shard + " may have lost commits");
            }
        });
    }

    void requireSameDefinitions(Progress progress) {
        definitions().forEach((table, fingerprint) -> {
            if (!fingerprint.equals(progress.definitions().get(table))) {
                throw SqlError.general(
                        "The table %s was changed while it was being copied. Undo that change, or cancel and start again"
                                .formatted(table));
            }
        });
    }

    Set<ShardId> shards() {
        return places().map(Definitions.Located::shard).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private Map<String, Long> losses() {
        return shards().stream().collect(Collectors.toMap(ShardId::toString, primaries::losses));
    }

    private Map<String, String> definitions() {
        return places().collect(Collectors.toMap(
                Definitions.Located::toString, place -> Definitions.fingerprint(links, place)));
    }

    private Stream<Definitions.Located> places() {
        return tables.stream().flatMap(table -> Stream.concat(table.sources().stream(), table.targets().stream()));
    }
}
