package org.shardscope.engine.tablet.replicaset;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.shardscope.client.support.Folders;
import org.shardscope.client.support.Waiting;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.FileWork;
import org.shardscope.engine.service.Service;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.TabletSpec;
import org.shardscope.engine.tablet.replication.Replication;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.tablet.server.ServerSettings;
import org.shardscope.engine.wire.ServerConnection;

/** Copies of a shard's files at one moment: taking them, opening them, and putting them back. */
public final class ShardImages {
    private static final Duration CATCH_UP_LIMIT = Duration.ofSeconds(30);
    private static final Duration HELD_CATCH_UP_LIMIT = Duration.ofSeconds(5);
    private static final Duration RESTART_LIMIT = Duration.ofMinutes(5);

    private final ReplicaSet shard;
    private final Roles roles;
    private final ShardHost host;
    private final Replication replication;

    /** What a copy must hold: all up to a position, and these tables. */
    public record Contents(String position, Map<String, TableDigest> tables) {}

    ShardImages(ReplicaSet shard, Roles roles, ShardHost host) {
        this.shard = shard;
        this.roles = roles;
        this.host = host;
        replication = shard.replication();
    }

    /** Lets a replica catch up before {@link #take}, so that clients need not wait for that. */
    public void prepareToTake(LocalTablet tablet) {
        if (!tablet.equals(shard.primary())) {
            shard.reparenting().catchUp(tablet, CATCH_UP_LIMIT);
        }
    }

    /**
     * Copies a tablet's files to a new folder, at a moment when no transaction is prepared.
     *
     * @param hold has kept clients off the shard. It is closed, perhaps twice, as soon as the moment is fixed: on a
     *     replica that is once it has caught up.
     */
    public Contents take(LocalTablet tablet, Path copy, Service hold) {
        MysqlServer source = tablet.server();
        try (hold;
                ServerConnection reader = ServerConnection.open(source.address())) {
            AtomicReference<String> position = new AtomicReference<>("");
            shard.exclusively(() -> standingStill(
                    tablet,
                    hold,
                    () -> replication.withoutCommits(source, () -> {
                        if (!Replication.preparedBranches(reader).isEmpty()) {
                            throw new EngineException(
                                    tablet.spec().alias() + " has a prepared transaction. Conclude it first.");
                        }
                        reader.update("START TRANSACTION WITH CONSISTENT SNAPSHOT");
                        position.set(replication.position(reader));
                        source.snapshot(copy);
                    })));
            hold.close();
            return new Contents(
                    requireNonNull(position.get()),
                    TableDigest.ofAll(reader, shard.id().keyspace()));
        }
    }

    private void standingStill(LocalTablet tablet, Service hold, Runnable work) {
        if (tablet.equals(shard.primary())) {
            work.run();
            return;
        }
        shard.reparenting().catchUp(tablet, HELD_CATCH_UP_LIMIT);
        shard.membership().pause(tablet);
        try {
            hold.close();
            work.run();
        } finally {
            shard.membership().startReplication(tablet);
        }
    }

    /** Starts a server on a copy of the copy, in a folder that is deleted afterwards, and tells what it holds. */
    public Contents open(Path copy, Path scratch) {
        TabletSpec spec = new TabletSpec(shard.primary().spec().alias(), shard.id(), TabletType.REPLICA, scratch);
        ServerSettings settings =
                TabletSettings.of(spec, host.binary(), host.accounts()).onPort(0);
        try {
            FileWork.perform("copy the backup", () -> {
                Folders.copy(copy, settings.folder().newDraft());
                settings.folder().adoptDraft(replication.statementsForCopy());
            });
            MysqlServer server = MysqlServer.start(host.binary(), settings);
            try (ServerConnection reader = ServerConnection.open(server.address())) {
                return new Contents(
                        replication.position(reader),
                        TableDigest.ofAll(reader, shard.id().keyspace()));
            } finally {
                server.kill();
            }
        } finally {
            FileWork.perform("delete " + scratch, () -> Folders.delete(scratch));
        }
    }

    /**
     * Gives a replica the copy's files, from which it catches up.
     *
     * @return false if the primary has changed since {@code taken}, so that its log may tell another history. The
     *     replica then gets the primary's files.
     */
    public boolean restoreReplica(LocalTablet replica, Path copy, Instant taken) {
        boolean usable = shard.locked(() -> {
            shard.membership().checkType(replica, replica.spec().type());
            if (taken.isBefore(shard.primarySince())) {
                roles.condemn(replica, "its backup is from the time of another primary");
                return false;
            }
            draft(replica, copy);
            roles.adoptDraft(replica);
            return true;
        });
        await(() -> roles.isSound(replica));
        return usable;
    }

    /**
     * Takes every tablet of each shard back to its copy. All later commits are lost. No shard serves its copy while
     * another still serves what it had.
     *
     * @param intent is opened before the first file is replaced, and closed after the last, while no shard serves
     */
    public static void rewind(Map<ReplicaSet, Path> copies, Supplier<Service> intent) {
        changingAll(List.copyOf(copies.keySet()), () -> {
            copies.forEach((shard, copy) -> shard.tablets().forEach(tablet -> draft(tablet, copy)));
            try (Service _ = intent.get()) {
                // Whoever starts afresh on hearing of the rewind must not reach the rows that are about to go.
                for (ReplicaSet shard : copies.keySet()) {
                    shard.primary().fence();
                    shard.primary().server().kill();
                }
                copies.keySet().forEach(shard -> shard.images().adoptDrafts());
            } finally {
                copies.keySet().forEach(shard -> shard.images().roles.forgetAll());
            }
        });
        copies.keySet().forEach(shard -> shard.images().awaitAllTablets());
    }

    private static void changingAll(List<ReplicaSet> shards, Runnable work) {
        if (shards.isEmpty()) {
            work.run();
        } else {
            shards.getFirst().changing(() -> changingAll(shards.subList(1, shards.size()), work));
        }
    }

    private void adoptDrafts() {
        shard.install(shard.primary(), true);
        // The primary goes last, so that a crash leaves no replica with a future that its primary rewrites.
        shard.tablets().reversed().forEach(roles::adoptDraft);
    }

    private void awaitAllTablets() {
        await(() -> roles.isLed() && shard.replicas().stream().allMatch(roles::isSound));
    }

    private static void draft(LocalTablet tablet, Path copy) {
        FileWork.perform("copy the backup", () -> {
            Path draft = tablet.keeper().folder().newDraft();
            Folders.copy(copy, draft);
            Folders.sync(draft);
        });
    }

    private void await(Supplier<Boolean> condition) {
        if (!Waiting.until(RESTART_LIMIT, () -> shard.locked(condition))) {
            throw new EngineException(
                    "The tablets of " + shard.id() + " have the backup's files, but have not started.");
        }
    }
}
