package org.shardscope.app.operations;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import javafx.beans.value.ObservableValue;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Backup;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/** The backups of the keyspace's shards. They are read on request and after each action, as listing them can cost money. */
final class BackupsViewModel {
    private final AdminWorkspace workspace;
    private final BackupPlans plans;
    private final Polled<FanOut<Shard, List<Backup>>> backups;

    BackupsViewModel(AdminWorkspace workspace) {
        this.workspace = workspace;
        plans = new BackupPlans(workspace.admin().backups(), workspace.capabilities());
        backups = new Polled<>(workspace.tasks());
    }

    Polled<FanOut<Shard, List<Backup>>> backups() {
        return backups;
    }

    void read() {
        String name = workspace.keyspaceProperty().get();
        backups.readFrom(() -> FanOut.ask(
                workspace.currentKeyspace(name).shards(), workspace.admin().backups()::of));
    }

    static List<Backup> all(FanOut<Shard, List<Backup>> replies) {
        return replies.answers().values().stream().flatMap(List::stream).toList();
    }

    /** The shards that have no backup, or whose backups could not be listed. */
    ObservableValue<String> gaps() {
        return backups.text(BackupsViewModel::gaps);
    }

    private static String gaps(FanOut<Shard, List<Backup>> replies) {
        List<String> sentences = new ArrayList<>();
        List<String> bare = replies.answers().entrySet().stream()
                .filter(shard -> shard.getKey().serving() && shard.getValue().isEmpty())
                .map(shard -> shard.getKey().name())
                .toList();
        if (!bare.isEmpty() && !all(replies).isEmpty()) {
            sentences.add("There is no backup of " + Words.list(bare) + ".");
        }
        Wire.reasons(replies).values().stream()
                .findFirst()
                .ifPresent(reason -> sentences.add("The backups of "
                        + Words.list(replies.failures().keySet().stream()
                                .map(Shard::name)
                                .toList()) + " are unknown: " + reason));
        return String.join(" ", sentences);
    }

    void take() {
        Keyspace keyspace = workspace.keyspace(workspace.keyspaceProperty().get());
        FormModel form = new FormModel("Back up " + keyspace.name(), "Take backup");
        // No shard stands for all that serve.
        List<Optional<Shard>> scopes =
                new ArrayList<>(keyspace.shards().stream().map(Optional::of).toList());
        if (keyspace.servingShards().size() > 1) {
            scopes.addFirst(Optional.empty());
        }
        FormField.Choice<Optional<Shard>> scope = form.choice(
                "backup-shard", "Shard", scopes, shard -> shard.map(Shard::name).orElse("All that serve"));
        FormField.Choice<Tablet> tablet = form.choice("backup-tablet", "From tablet", List.of(), BackupPlans::label);
        FormField.Check primary = form.check("allow-primary", "Allow a backup from a primary", false);
        scope.onChoice(shard -> tablet.offer(shard.map(BackupPlans::tablets).orElse(List.of())));
        tablet.shownProperty().bind(scope.is(Optional.empty()).map(all -> !all));
        primary.shownProperty()
                .bind(tablet.valueProperty()
                        .map(chosen -> chosen.stream().allMatch(each -> each.type() == TabletType.PRIMARY)));
        Actions.Entries<Callable<Action>> entries = () -> {
            boolean allowPrimary = primary.get();
            if (scope.chosen().isEmpty()) {
                return () -> takeAll(keyspace.name(), allowPrimary);
            }
            Shard shard = scope.chosen().orElseThrow();
            scope.require(!tablet.choices().isEmpty(), "This shard has no tablet to back up.");
            Tablet source = tablet.chosen();
            primary.require(source.type() != TabletType.PRIMARY || allowPrimary, "That is the primary.");
            return () ->
                    plans.take(shard.id(), Map.of(workspace.currentStatus(shard.keyspace(), shard.name()), source));
        };
        workspace.actions().proposeChecked(form, entries, _ -> backups.refresh());
    }

    private Action takeAll(String keyspace, boolean allowPrimary) throws ClusterException, InvalidEntry {
        List<Shard> shards = workspace.currentKeyspace(keyspace).servingShards();
        InvalidEntry.unless(!shards.isEmpty(), keyspace + " has no serving shard.");
        Map<Shard, ShardStatus> read =
                FanOut.ask(shards, workspace.admin().tablets()::status).answers();
        Map<ShardStatus, Tablet> sources = new LinkedHashMap<>();
        for (Shard shard : shards) {
            ShardStatus status = read.getOrDefault(shard, ShardStatus.unread(shard));
            sources.put(status, BackupPlans.source(status, allowPrimary));
        }
        return plans.take(keyspace, sources);
    }

    void restore(Backup backup) {
        FormModel form = new FormModel("Restore a tablet of " + backup.keyspace() + "/" + backup.shard(), "Restore");
        List<Tablet> targets = workspace.keyspace(backup.keyspace()).shards().stream()
                .filter(shard -> shard.name().equals(backup.shard()))
                .flatMap(shard -> plans.restorable(shard).stream())
                .toList();
        FormField.Choice<Tablet> tablet = form.choice(
                "restore-tablet",
                "Tablet",
                targets,
                target -> BackupPlans.label(target)
                        + (target.type() == TabletType.PRIMARY ? ", and with it the keyspace" : ""));
        Actions.Entries<Callable<Action>> entries = () -> {
            InvalidEntry.unless(
                    !targets.isEmpty(), "The shard has no tablet but its primary, which cannot be restored.");
            Tablet target = tablet.chosen();
            return () -> {
                ShardStatus shard = workspace.currentStatus(backup.keyspace(), backup.shard());
                return target.type() == TabletType.PRIMARY
                        ? plans.rewind(
                                backup,
                                shard.shard(),
                                workspace.currentKeyspace(backup.keyspace()).servingShards(),
                                target)
                        : plans.restore(backup, shard, target);
            };
        };
        workspace.actions().proposeChecked(form, entries, _ -> backups.refresh());
    }

    /** The list on show may be old, so the backups that would remain are read again. */
    void remove(Backup backup) {
        Shard shard = new Shard(backup.keyspace(), backup.shard(), true, List.of());
        workspace
                .actions()
                .proposeChecked(
                        new FormModel("Remove a backup of " + shard.id() + "?", "Remove backup"),
                        () -> () ->
                                plans.remove(backup, workspace.admin().backups().of(shard)),
                        _ -> backups.refresh());
    }
}
