package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.shardscope.client.support.Deadline;
import org.shardscope.engine.binlog.BinlogFollower;
import org.shardscope.engine.binlog.Checkpoint;
import org.shardscope.engine.binlog.Commit;
import org.shardscope.engine.binlog.Commit.LoggedStatement;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.sql.TableChanges;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.wire.ServerConnection;

/**
 * A flow's work on one set of connections. After any failure it is closed, and another carries on from the stored
 * progress. One thread uses it at a time, and any may close it.
 */
final class FlowAttempt implements AutoCloseable {
    private static final int MAX_BACKLOG = 20_000;
    private static final Duration MAX_READING = Duration.ofSeconds(1);
    private static final Duration SAVE_INTERVAL = Duration.ofSeconds(1);
    private static final int SNAPSHOT_ATTEMPTS = 20;

    /** Each chunk costs several commits, so chunks grow until they take this long. The throttler is asked between them. */
    private static final Duration CHUNK_TIME = Duration.ofMillis(500);

    private final Primaries primaries;
    private final CopyRoute route;
    private final StoredState<Progress> stored;
    private final PrimaryConnections from;
    private final PrimaryConnections to;
    private final List<ChangeFeed> feeds = new CopyOnWriteArrayList<>();
    private final List<Progress.Cursor> cursors = new ArrayList<>();
    private List<TableCopy> tables = List.of();
    private Set<TableName> names = Set.of();
    private Set<ShardId> shards = Set.of();
    private DirtyRows backlog = new DirtyRows(List.of());
    private Deadline nextSave = Deadline.after(SAVE_INTERVAL);
    private Instant appliedUpTo = Instant.EPOCH;
    private int chunkKeys = DirtyRows.KEYS_PER_SYNC;

    FlowAttempt(Primaries primaries, CopyRoute route, StoredState<Progress> stored) {
        this.primaries = primaries;
        this.route = route;
        this.stored = stored;
        from = new PrimaryConnections(primaries);
        to = new PrimaryConnections(primaries);
    }

    void open() {
        tables = route.tables().apply(from);
        names = tables.stream().map(table -> table.source().name()).collect(Collectors.toSet());
        backlog = new DirtyRows(tables);
        shards = starts().shards();
        // With every connection made, a change of primary after the next check breaks one of them.
        tables.forEach(table -> table.sourceShards().forEach(from::to));
        tables.forEach(table -> table.targets().forEach(place -> to.to(place.shard())));
        if (stored.find().isEmpty()) {
            stored.set(starts().afresh());
        }
        verify();
        cursors.addAll(stored.get().cursors());
        appliedUpTo = Instant.ofEpochMilli(stored.get().appliedUpTo());
        for (ShardId shard : route.followed()) {
            ServerConnection server = from.to(shard);
            Checkpoint start =
                    Checkpoint.parse(requireNonNull(stored.get().checkpoints().get(shard.toString())));
            BinlogFollower follower = BinlogFollower.open(
                    primaries.address(shard), start, (schema, table) -> names.contains(new TableName(schema, table)));
            feeds.add(new ChangeFeed(shard, server, follower, start));
        }
    }

    /** Checks that the tables and the shards' histories are those that the copy began with. */
    void verify() {
        starts().requireSameHistory(stored.get());
        starts().requireSameDefinitions(stored.get());
    }

    private StartingPoints starts() {
        return new StartingPoints(primaries, route, from, tables);
    }

    List<TableCopy> tables() {
        return tables;
    }

    /** What is under way, which is ahead of what is stored. */
    Progress progress() {
        return stored.get()
                .at(
                        feeds.stream()
                                .collect(Collectors.toMap(
                                        feed -> feed.shard().toString(),
                                        feed -> feed.reached().toString())),
                        cursors,
                        appliedUpTo);
    }

    Optional<String> misfit() {
        return backlog.misfit();
    }

    Optional<String> throttled() {
        String app = route.app() + (nextCursor() < 0 ? ":vplayer" : ":vcopier");
        return shards.stream()
                .flatMap(shard -> primaries.throttled(shard, app).stream())
                .findFirst();
    }

    /** Applies recent changes, then copies one chunk. Returns whether more work is waiting. */
    boolean step() {
        // With nothing to write, no broken connection would tell of a target's new primary.
        starts().requireSameHistory(stored.get());
        boolean upToDate = follow();
        if (!backlog.isEmpty()) {
            return !upToDate;
        }
        int next = nextCursor();
        if (next >= 0) {
            copy(next);
        }
        boolean justCopied = nextCursor() < 0 && !stored.get().copied();
        if (backlog.isEmpty() && (justCopied || nextSave.hasPassed())) {
            save();
        }
        return !upToDate || next >= 0;
    }

    /** Brings the targets up to every commit that was acknowledged before this call. */
    void catchUp() {
        if (nextCursor() >= 0) {
            throw Faults.passing("The copy has not finished");
        }
        feeds.forEach(ChangeFeed::awaitPrepared);
        feeds.forEach(ChangeFeed::confirm);
        boolean upToDate = false;
        while (!upToDate || !backlog.isEmpty()) {
            upToDate = follow();
        }
        starts().requireSameHistory(stored.get());
    }

    /** Opens snapshots of the sources and of the targets in which they should be equal. */
    void openSnapshots(PrimaryConnections sources, PrimaryConnections targets) {
        for (int attempt = 0; attempt < SNAPSHOT_ATTEMPTS; attempt++) {
            catchUp();
            sources.openSnapshots(route.followed());
            feeds.forEach(ChangeFeed::confirm);
            feeds.forEach(feed -> feed.read(this::note, () -> false));
            // It can fail if the snapshots have caught a row on two shards, half way through a move.
            if (backlog.applyAsOf(sources, to)) {
                targets.openSnapshots(tables.stream()
                        .flatMap(table -> table.targets().stream())
                        .map(Definitions.Located::shard)
                        .distinct()
                        .toList());
                return;
            }
        }
        throw Faults.passing("The sources had no moment at which their rows fit together");
    }

    private boolean follow() {
        if (backlog.suspectsCollision()) {
            feeds.forEach(ChangeFeed::awaitPrepared);
        }
        boolean upToDate = true;
        for (ChangeFeed feed : feeds) {
            int limit = backlog.size() + MAX_BACKLOG;
            Deadline deadline = Deadline.after(MAX_READING);
            upToDate &= feed.read(this::note, () -> backlog.size() > limit || deadline.hasPassed());
        }
        if (!backlog.isEmpty()) {
            feeds.forEach(ChangeFeed::confirm);
            backlog.apply(from, to, upToDate, this::isBegun);
        }
        if (backlog.isEmpty()) {
            Instant read = feeds.stream()
                    .map(ChangeFeed::completeUpTo)
                    .min(Comparator.naturalOrder())
                    .orElseGet(Instant::now);
            appliedUpTo = Comparators.max(appliedUpTo, read);
        }
        return upToDate;
    }

    private void note(Commit commit) {
        for (LoggedStatement statement : commit.statements()) {
            if (names.stream().anyMatch(new TableChanges(statement.sql(), statement.database())::includes)) {
                verify();
                throw new StartingPoints.Stale("A source ran " + statement.sql());
            }
        }
        commit.forEachChange(backlog::note);
    }

    private boolean isBegun(String table) {
        return cursors.stream().noneMatch(cursor -> cursor.table().equals(table))
                || cursors.stream()
                        .anyMatch(cursor ->
                                cursor.table().equals(table) && cursor.stage() != Progress.Cursor.Stage.WAITING);
    }

    private int nextCursor() {
        return Iterables.indexOf(cursors, cursor -> !cursor.done());
    }

    private void copy(int index) {
        Progress.Cursor cursor = cursors.get(index);
        if (!isBegun(cursor.table())) {
            // From its first row on, a table's changes must be followed, after a crash too.
            cursors.set(index, cursor.begun());
            save();
        }
        TableCopy table = Iterables.find(tables, candidate -> candidate.name().equals(cursor.table()));
        ShardId shard = Iterables.find(
                table.sourceShards(), candidate -> candidate.toString().equals(cursor.source()));
        int limit = Math.min(chunkKeys, table.largestChunk());
        Deadline usual = Deadline.after(CHUNK_TIME);
        TableShape.Chunk chunk = table.source().nextKeys(from.to(shard), table.index(), cursor.last(), limit);
        Map<ShardId, Long> written =
                chunk.keys().isEmpty() ? Map.of() : backlog.copy(table, cursor.last(), chunk, from, to);
        boolean last = chunk.keys().size() < limit;
        cursors.set(index, cursor.begun().past(chunk, written, last));
        chunkKeys = last
                ? DirtyRows.KEYS_PER_SYNC
                : usual.hasPassed() ? Math.max(DirtyRows.KEYS_PER_SYNC, limit / 2) : limit * 2;
    }

    private void save() {
        feeds.forEach(ChangeFeed::confirm);
        stored.set(progress());
        feeds.forEach(feed -> primaries.retainLogs(
                feed.shard(), route.owner(), feed.reached().resume().toString()));
        nextSave = Deadline.after(SAVE_INTERVAL);
    }

    @Override
    public void close() {
        from.close();
        to.close();
        feeds.forEach(ChangeFeed::close);
    }
}
