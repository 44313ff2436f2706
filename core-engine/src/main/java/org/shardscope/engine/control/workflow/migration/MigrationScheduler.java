package org.shardscope.engine.control.workflow.migration;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.shardscope.client.support.Deadline;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.workflow.copy.StoredState;
import org.shardscope.engine.control.workflow.copy.TableClaims;
import org.shardscope.engine.gateway.schema.DdlStrategy;
import org.shardscope.engine.gateway.schema.ManagedChanges;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.Statement.AlterMigration;
import org.shardscope.engine.sql.Statement.AlterMigration.Command;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;

/** A cluster's schema migrations. Those of a keyspace run one at a time, in the order in which they came. */
public final class MigrationScheduler implements ManagedChanges {
    private static final Duration CUT_OVER_WAIT = Duration.ofSeconds(30);

    private final LocalTopology topology;
    private final TableClaims claims;
    private final Path folder;

    /** Oldest first. */
    private final List<StoredState<MigrationRecord>> all = new CopyOnWriteArrayList<>();

    private final Map<String, MigrationRun> runs = new ConcurrentHashMap<>();
    private final Map<String, String> obstacles = new ConcurrentHashMap<>();
    private boolean closed;

    public MigrationScheduler(LocalTopology topology, TableClaims claims) {
        this.topology = topology;
        this.claims = claims;
        folder = topology.folder("workflows").resolve("migrations");
        StoredState.list(folder, "*.json").stream()
                .map(file -> new StoredState<>(file, MigrationRecord.class))
                .sorted(Comparator.comparingLong(stored -> stored.get().number()))
                .forEach(all::add);
    }

    /** Takes up what an earlier run left. A cut-over that it left half done is waited for. */
    public void resume() {
        for (StoredState<MigrationRecord> stored : all) {
            MigrationRecord migration = stored.get();
            boolean unfinished = migration.status() == MigrationRecord.Status.RUNNING
                    || Files.exists(folder.resolve(migration.uuid()));
            if (unfinished && migration.status() != MigrationRecord.Status.QUEUED && serves(migration)) {
                claim(migration);
                run(stored);
            }
        }
        awaitEach(migration -> !migration.pending() || !migration.has(MigrationRecord.Mark.CUTTING_OVER));
    }

    /** Waits a while for each migration that is being run to get this far, or for its run to end. */
    private void awaitEach(Predicate<MigrationRecord> reached) {
        Deadline deadline = Deadline.after(CUT_OVER_WAIT);
        for (StoredState<MigrationRecord> stored : all) {
            if (runs.get(stored.get().uuid()) instanceof MigrationRun run) {
                stored.changes().until(deadline.left(), () -> !run.isAlive() || reached.test(stored.get()));
            }
        }
    }

    @Override
    public String submit(Submission submission) {
        return submit(submission, UUID.randomUUID().toString().replace('-', '_'));
    }

    /** As in Vitess, a UUID that is known already adds nothing, so a client can repeat a call. */
    synchronized String submit(Submission submission, String uuid) {
        check(submission);
        if (all.stream().noneMatch(stored -> stored.get().uuid().equals(uuid))) {
            StoredState<MigrationRecord> stored =
                    new StoredState<>(folder.resolve(uuid + ".json"), MigrationRecord.class);
            stored.set(MigrationRecord.queued(
                    uuid, all.isEmpty() ? 1 : all.getLast().get().number() + 1, submission));
            all.add(stored);
            schedule();
        }
        return uuid;
    }

    void check(Submission submission) {
        changeOf(submission).check(topology.catalog());
    }

    /** Starts the migrations whose turn it is. */
    public synchronized void schedule() {
        runs.entrySet().removeIf(run -> {
            boolean over = !run.getValue().isAlive();
            if (over) {
                claims.release(owner(run.getKey()));
            }
            return over;
        });
        List<MigrationRecord> ahead = new ArrayList<>(all.stream()
                .map(StoredState::get)
                .filter(migration -> runs.containsKey(migration.uuid()))
                .toList());
        for (StoredState<MigrationRecord> stored : all) {
            MigrationRecord migration = stored.get();
            if (closed
                    || migration.status() != MigrationRecord.Status.QUEUED
                    || migration.has(MigrationRecord.Mark.POSTPONE_LAUNCH)
                    || !serves(migration)) {
                continue;
            }
            Optional<String> obstacle = ahead.stream()
                    .filter(other -> mustWait(migration, other))
                    .findFirst()
                    .map(other -> owner(other.uuid()))
                    .or(() -> claim(migration));
            obstacles.compute(
                    migration.uuid(),
                    (_, _) -> obstacle.map(other -> "Waiting for " + other).orElse(null));
            if (obstacle.isEmpty()) {
                stored.update(MigrationRecord::started);
                run(stored);
            }
            ahead.add(migration);
        }
    }

    private boolean mustWait(MigrationRecord migration, MigrationRecord other) {
        return migration.keyspace().equals(other.keyspace())
                && !(migration.submission().strategy().has(DdlStrategy.ALLOW_CONCURRENT)
                        && Collections.disjoint(
                                changeOf(migration.submission()).tables(),
                                changeOf(other.submission()).tables()));
    }

    /** Returns who is in the way. A statement that runs at once goes through the gateway, and so must claim nothing. */
    private Optional<String> claim(MigrationRecord migration) {
        MigrationStatement change = changeOf(migration.submission());
        return change.isImmediate()
                ? change.tables().stream()
                        .flatMap(table -> claims.ownerOf(table).stream())
                        .findFirst()
                : claims.take(owner(migration.uuid()), change.tables());
    }

    private void run(StoredState<MigrationRecord> stored) {
        MigrationRun run =
                new MigrationRun(topology, stored, folder.resolve(stored.get().uuid()));
        run.start();
        runs.put(stored.get().uuid(), run);
    }

    @Override
    public long control(String keyspace, AlterMigration statement) {
        Command command = statement.command();
        if (command == null) {
            throw SqlError.unsupported(
                    "this ALTER VITESS_MIGRATION. Give a UUID and LAUNCH, COMPLETE, POSTPONE COMPLETE, CANCEL, RETRY or FORCE_CUTOVER");
        }
        return control(keyspace, requireNonNullElse(statement.uuid(), "all"), command)
                * topology.catalog().keyspace(keyspace).shards().size();
    }

    /** Returns how many migrations were changed. {@code uuid} may be {@code all}. */
    synchronized long control(String keyspace, String uuid, Command command) {
        long changed = 0;
        for (StoredState<MigrationRecord> stored : all) {
            MigrationRecord before = stored.get();
            if (before.keyspace().equals(keyspace)
                    && (uuid.equals("all") ? before.pending() : before.uuid().equals(uuid))) {
                AtomicBoolean differs = new AtomicBoolean();
                stored.update(migration -> {
                    MigrationRecord after = apply(command, migration);
                    differs.set(!after.equals(migration));
                    return after;
                });
                changed += differs.get() ? 1 : 0;
            }
        }
        schedule();
        return changed;
    }

    private MigrationRecord apply(Command command, MigrationRecord migration) {
        MigrationRun run = runs.get(migration.uuid());
        boolean open = migration.pending()
                && !migration.has(MigrationRecord.Mark.CUTTING_OVER)
                && (run == null || !run.isCommitted());
        boolean over = migration.status() == MigrationRecord.Status.FAILED
                || migration.status() == MigrationRecord.Status.CANCELLED;
        return switch (command) {
            case LAUNCH -> open ? migration.marked(MigrationRecord.Mark.POSTPONE_LAUNCH, false) : migration;
            case COMPLETE -> open ? migration.marked(MigrationRecord.Mark.POSTPONE_COMPLETION, false) : migration;
            case POSTPONE_COMPLETE ->
                open ? migration.marked(MigrationRecord.Mark.POSTPONE_COMPLETION, true) : migration;
            case FORCE_CUTOVER ->
                migration.pending() ? migration.marked(MigrationRecord.Mark.FORCE_CUT_OVER, true) : migration;
            case CANCEL ->
                open ? migration.ended(MigrationRecord.Status.CANCELLED, "Cancelled by a user", Map.of()) : migration;
            case RETRY -> over ? migration.retried() : migration;
            // The old table is dropped as soon as the new one is in service.
            case CLEANUP -> migration;
        };
    }

    /** One for each migration on each shard, oldest first. */
    List<ShardMigrationReport> reports(String keyspace) {
        return all.stream()
                .map(StoredState::get)
                .filter(migration -> migration.keyspace().equals(keyspace))
                .flatMap(migration -> ShardMigrationReport.of(
                        topology, migration, runs.get(migration.uuid()), obstacles.getOrDefault(migration.uuid(), "")))
                .toList();
    }

    @Override
    public Listing list(String keyspace, Predicate<String> wanted) {
        return MigrationListing.of(reports(keyspace).stream()
                .filter(report -> report.isMatchedBy(wanted))
                .map(ShardMigrationReport::message)
                .toList());
    }

    @Override
    public void requireUnclaimed(TableName table) {
        awaitCleanUps();
        claims.ownerOf(table).ifPresent(owner -> {
            throw SqlError.unsupported(
                    "changing %s while %s is copying. Complete or cancel that first".formatted(table, owner));
        });
    }

    /** A migration that has ended keeps its table for the moment that it takes to drop the shadows. */
    public void awaitCleanUps() {
        awaitEach(MigrationRecord::pending);
        schedule();
    }

    public void requireUnused(ShardId shard) {
        awaitCleanUps();
        for (StoredState<MigrationRecord> stored : all) {
            if (stored.get().pending()
                    && stored.get().keyspace().equals(shard.keyspace())
                    && topology.isServing(shard)) {
                throw new EngineException("Shard %s is in use by %s. Complete or cancel that first."
                        .formatted(shard, owner(stored.get().uuid())));
            }
        }
    }

    private boolean serves(MigrationRecord migration) {
        return topology.catalog().findKeyspace(migration.keyspace()) != null;
    }

    private MigrationStatement changeOf(Submission submission) {
        return new MigrationStatement(submission, topology.catalog().server());
    }

    private static String owner(String uuid) {
        return "the migration " + uuid;
    }

    public void close() {
        synchronized (this) {
            closed = true;
        }
        runs.values().forEach(MigrationRun::close);
    }
}
