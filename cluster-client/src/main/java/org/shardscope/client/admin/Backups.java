package org.shardscope.client.admin;

import io.vitess.proto.Topodata;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import mysqlctl.Mysqlctl.BackupInfo;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import vtctldata.Vtctldata.BackupRequest;
import vtctldata.Vtctldata.GetBackupsRequest;
import vtctldata.Vtctldata.GetTabletRequest;
import vtctldata.Vtctldata.RemoveBackupRequest;
import vtctldata.Vtctldata.RestoreFromBackupRequest;
import vttime.Vttime;

/** Lists, takes, restores and removes backups. */
public final class Backups {
    private static final Pattern FOUND = Pattern.compile("Restore: found backup \\S+ (\\S+) to restore");

    private final ClusterClient client;

    Backups(ClusterClient client) {
        this.client = client;
    }

    /** The newest first. */
    public List<Backup> of(Shard shard) throws ClusterException {
        var request = GetBackupsRequest.newBuilder()
                .setKeyspace(shard.keyspace())
                .setShard(shard.name())
                .setDetailed(true)
                .build();
        return client.vtctld().call(stub -> stub.getBackups(request)).getBackupsList().stream()
                .map(info -> backup(shard, info))
                .sorted(Comparator.comparing(Backup::name).reversed())
                .toList();
    }

    private static Backup backup(Shard shard, BackupInfo info) {
        Backup.Condition condition =
                switch (info.getStatus()) {
                    case VALID, COMPLETE -> Backup.Condition.SOUND;
                    case INCOMPLETE -> Backup.Condition.INCOMPLETE;
                    case INVALID -> Backup.Condition.INVALID;
                    default -> Backup.Condition.UNCHECKED;
                };
        return new Backup(
                shard.keyspace(),
                shard.name(),
                info.getName(),
                Wire.instant(info.getTime()),
                info.hasTabletAlias() ? Wire.alias(info.getTabletAlias()) : "",
                condition);
    }

    /**
     * Returns when the backup is done. {@code progress} gets each line that the tablet logs.
     *
     * @param allowPrimary without it, a tablet that is the primary by now refuses
     */
    public void take(Tablet tablet, boolean allowPrimary, Consumer<String> progress) throws ClusterException {
        var request = BackupRequest.newBuilder()
                .setTabletAlias(Wire.alias(tablet.alias()))
                .setAllowPrimary(allowPrimary)
                .setConcurrency(4)
                .build();
        client.vtctld().call(Wire.BULK_DEADLINE, stub -> {
            stub.backup(request)
                    .forEachRemaining(reply -> progress.accept(reply.getEvent().getValue()));
            return request;
        });
    }

    /**
     * Replaces the tablet's data with the backup's, after which it catches up with its primary. Vitess passes over a
     * backup that it cannot use, and takes an earlier one; so a dry run first shows that it would take this one.
     *
     * @return the name of the backup that was restored; empty if that is not known
     */
    public Optional<String> restore(Backup backup, Tablet tablet, Consumer<String> progress) throws ClusterException {
        Instant taken = backup.taken()
                .orElseThrow(() -> new ClusterException(
                        "vtctld chooses a backup by its time, which is not known for " + backup.name() + "."));
        // With no backup left at all, even a dry run would reset the tablet's replication.
        if (!of(new Shard(backup.keyspace(), backup.shard(), true, List.of())).contains(backup)) {
            throw new ClusterException(backup.name() + " has been removed meanwhile, so nothing was restored.");
        }
        requireNotPromoted(tablet);
        var request = RestoreFromBackupRequest.newBuilder()
                .setTabletAlias(Wire.alias(tablet.alias()))
                .setBackupTime(Vttime.Time.newBuilder()
                        .setSeconds(taken.getEpochSecond())
                        .setNanoseconds(taken.getNano()))
                .build();
        if (backup.condition() == Backup.Condition.SOUND) {
            return restore(request, progress).or(() -> Optional.of(backup.name()));
        }
        Optional<String> other = restore(request.toBuilder().setDryRun(true).build(), progress)
                .filter(name -> !name.equals(backup.name()));
        if (other.isPresent()) {
            throw new ClusterException(
                    "%s is incomplete, incremental or of another MySQL version, and the tablet would take %s in its place. Nothing was restored."
                            .formatted(backup.name(), other.get()));
        }
        return restore(request, progress);
    }

    /** Returns the backup that the tablet's log names. */
    private Optional<String> restore(RestoreFromBackupRequest request, Consumer<String> progress)
            throws ClusterException {
        List<String> named = new ArrayList<>();
        return client.vtctld().call(Wire.BULK_DEADLINE, stub -> {
            stub.restoreFromBackup(request).forEachRemaining(reply -> {
                progress.accept(reply.getEvent().getValue());
                FOUND.matcher(reply.getEvent().getValue()).results().forEach(found -> named.add(found.group(1)));
            });
            return named.stream().findFirst();
        });
    }

    /** The same call, aimed at a local cluster's primary, takes the whole keyspace back in time. */
    private void requireNotPromoted(Tablet seen) throws ClusterException {
        var request = GetTabletRequest.newBuilder()
                .setTabletAlias(Wire.alias(seen.alias()))
                .build();
        Topodata.Tablet now =
                client.vtctld().call(stub -> stub.getTablet(request)).getTablet();
        if (now.getType() == Topodata.TabletType.PRIMARY && seen.type() != TabletType.PRIMARY) {
            throw new ClusterException(seen.alias() + " has become the primary meanwhile, so nothing was restored.");
        }
    }

    public void remove(Backup backup) throws ClusterException {
        var request = RemoveBackupRequest.newBuilder()
                .setKeyspace(backup.keyspace())
                .setShard(backup.shard())
                .setName(backup.name())
                .build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.removeBackup(request));
    }
}
