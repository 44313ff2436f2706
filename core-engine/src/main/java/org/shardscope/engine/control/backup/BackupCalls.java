package org.shardscope.engine.control.backup;

import io.vitess.proto.Topodata;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import mysqlctl.Mysqlctl;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.message.TopologyMessages;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.vtctld.VtctldCalls;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.TabletAlias;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import vtctldata.Vtctldata.BackupRequest;
import vtctldata.Vtctldata.BackupResponse;
import vtctldata.Vtctldata.BackupShardRequest;
import vtctldata.Vtctldata.GetBackupsRequest;
import vtctldata.Vtctldata.GetBackupsResponse;
import vtctldata.Vtctldata.RemoveBackupRequest;
import vtctldata.Vtctldata.RemoveBackupResponse;
import vtctldata.Vtctldata.RestoreFromBackupRequest;
import vtctldata.Vtctldata.RestoreFromBackupResponse;
import vtctlservice.VtctldGrpc;

/** vtctld's calls about backups. */
public record BackupCalls(LocalTopology topology, BackupRunner backups) {
    public void register(VtctldCalls calls) {
        calls.stream(VtctldGrpc.getBackupMethod(), this::backUp);
        calls.stream(VtctldGrpc.getBackupShardMethod(), this::backUpShard);
        calls.unary(VtctldGrpc.getGetBackupsMethod(), this::list);
        calls.unary(VtctldGrpc.getRemoveBackupMethod(), this::remove);
        calls.stream(VtctldGrpc.getRestoreFromBackupMethod(), this::restore);
    }

    private void backUp(BackupRequest request, Consumer<BackupResponse> replies) {
        if (!request.getIncrementalFromPos().isEmpty()) {
            throw new IllegalArgumentException("the local cluster takes only full backups");
        }
        LocalTablet tablet = topology.tablet(request.getTabletAlias());
        if (tablet.spec().isPrimary() && !request.getAllowPrimary()) {
            throw new EngineException(
                    "A backup of the primary holds its shard's traffic while it copies. Back up a replica, or set allow_primary.");
        }
        BackupResponse template = BackupResponse.newBuilder()
                .setTabletAlias(TopologyMessages.alias(tablet))
                .setKeyspace(tablet.spec().shard().keyspace())
                .setShard(tablet.spec().shard().name())
                .build();
        backups.take(
                tablet,
                request.getAllowPrimary(),
                text -> replies.accept(template.toBuilder()
                        .setEvent(TopologyMessages.event(text))
                        .build()));
    }

    private void backUpShard(BackupShardRequest request, Consumer<BackupResponse> replies) {
        ReplicaSet shard = topology.shard(new ShardId(request.getKeyspace(), request.getShard()));
        LocalTablet source = BackupRunner.bestSource(shard);
        backUp(
                BackupRequest.newBuilder()
                        .setTabletAlias(TopologyMessages.alias(source))
                        .setAllowPrimary(request.getAllowPrimary())
                        .setIncrementalFromPos(request.getIncrementalFromPos())
                        .build(),
                replies);
    }

    private GetBackupsResponse list(GetBackupsRequest request) {
        ShardId shard = new ShardId(request.getKeyspace(), request.getShard());
        List<BackupStore.Backup> all = backups.list(shard);
        GetBackupsResponse.Builder response = GetBackupsResponse.newBuilder();
        int skipped = request.getLimit() > 0 ? Math.max(0, all.size() - request.getLimit()) : 0;
        for (BackupStore.Backup backup : all.subList(skipped, all.size())) {
            response.addBackupsBuilder()
                    .setName(backup.name())
                    .setDirectory(shard.toString())
                    .setKeyspace(shard.keyspace())
                    .setShard(shard.name())
                    .setTabletAlias(Topodata.TabletAlias.newBuilder()
                            .setCell(TabletAlias.CELL)
                            .setUid(backup.description().tablet()))
                    .setTime(TopologyMessages.time(
                            Instant.ofEpochSecond(backup.takenAt().getEpochSecond())))
                    .setStatus(Mysqlctl.BackupInfo.Status.VALID);
        }
        return response.build();
    }

    private RemoveBackupResponse remove(RemoveBackupRequest request) {
        backups.remove(new ShardId(request.getKeyspace(), request.getShard()), request.getName());
        return RemoveBackupResponse.getDefaultInstance();
    }

    private void restore(RestoreFromBackupRequest request, Consumer<RestoreFromBackupResponse> replies) {
        // For a time that was not given, vtctldclient sends the year 1.
        if (!request.getRestoreToPos().isEmpty()
                || request.getRestoreToTimestamp().getSeconds() > 0) {
            throw new IllegalArgumentException("the local cluster restores to the moment of a backup, and to no other");
        }
        LocalTablet tablet = topology.tablet(request.getTabletAlias());
        ShardId shard = tablet.spec().shard();
        long latest = request.getBackupTime().getSeconds() <= 0
                ? Long.MAX_VALUE
                : request.getBackupTime().getSeconds();
        BackupStore.Backup backup = backups.list(shard).reversed().stream()
                .filter(candidate -> candidate.takenAt().getEpochSecond() <= latest)
                .findFirst()
                .orElseThrow(() -> new EngineException(
                        shard + " has no backup" + (latest == Long.MAX_VALUE ? "." : " that old.")));
        RestoreFromBackupResponse template = RestoreFromBackupResponse.newBuilder()
                .setTabletAlias(request.getTabletAlias())
                .setKeyspace(shard.keyspace())
                .setShard(shard.name())
                .build();
        backups.restore(
                tablet,
                backup,
                request.getDryRun(),
                text -> replies.accept(template.toBuilder()
                        .setEvent(TopologyMessages.event(text))
                        .build()));
    }
}
