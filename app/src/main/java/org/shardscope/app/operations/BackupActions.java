package org.shardscope.app.operations;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.Form;
import org.shardscope.client.admin.Backup;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/** Takes, restores and removes backups. */
final class BackupActions {
    /** In the order in which they are best spared. */
    private static final List<TabletType> SOURCES =
            List.of(TabletType.SPARE, TabletType.DRAINED, TabletType.RDONLY, TabletType.REPLICA, TabletType.PRIMARY);

    private final AdminWorkspace workspace;
    private final Node anchor;
    private final Runnable onChange;

    BackupActions(AdminWorkspace workspace, Node anchor, Runnable onChange) {
        this.workspace = workspace;
        this.anchor = anchor;
        this.onChange = onChange;
    }

    private static List<Tablet> tablets(Shard shard) {
        return shard.tablets().stream()
                .filter(tablet -> SOURCES.contains(tablet.type()) && !TabletStatus.isLearner(tablet))
                .sorted(Comparator.comparing(tablet -> SOURCES.indexOf(tablet.type())))
                .toList();
    }

    private static String label(Tablet tablet) {
        return tablet.alias() + "  ·  " + tablet.type().name().toLowerCase(Locale.ROOT);
    }

    void take() {
        Keyspace keyspace = workspace.keyspace(workspace.keyspaceProperty().get());
        Form form = new Form(anchor, "Back up a shard of " + keyspace.name());
        ComboBox<Shard> shard = form.choice("backup-shard", "Shard", keyspace.shards(), Shard::name);
        ComboBox<Tablet> tablet = form.choice("backup-tablet", "From tablet", List.of(), BackupActions::label);
        shard.valueProperty().subscribe(chosen -> Form.offer(tablet, chosen == null ? List.of() : tablets(chosen)));
        form.explain(() -> tablet.getValue() == null ? "" : cost(shard.getValue(), tablet.getValue()));
        form.ask(() -> {
                    Form.require(!tablet.getItems().isEmpty(), "This shard has no tablet to back up.");
                    return Form.chosen(tablet);
                })
                .ifPresent(source -> perform(new Action(
                        "Back up " + shard.getValue().id() + " from " + source.alias(),
                        cost(shard.getValue(), source),
                        "Take backup",
                        progress -> {
                            workspace.admin().backups().take(source, progress);
                            return "The backup is stored.";
                        })));
    }

    private static String cost(Shard shard, Tablet source) {
        return source.type() == TabletType.PRIMARY
                ? "This is the primary. Its server may be stopped for the backup, and then the shard takes no queries."
                : "Its server may be stopped for the backup, and then it serves nothing until it has caught up again."
                        + aboutLastReplica(shard, source);
    }

    private static String aboutLastReplica(Shard shard, Tablet tablet) {
        return shard.replicas().equals(List.of(tablet))
                ? " It is the shard's only replica: if the primary waits for semi-sync, commits hang meanwhile."
                : "";
    }

    void restore(Backup backup) {
        workspace.keyspace(backup.keyspace()).shards().stream()
                .filter(shard -> shard.name().equals(backup.shard()))
                .findFirst()
                .ifPresent(shard -> restore(backup, shard));
    }

    private void restore(Backup backup, Shard shard) {
        // Vitess refuses to restore a primary; the local engine takes the whole shard back in time.
        List<Tablet> targets = tablets(shard).stream()
                .filter(each -> each.type() != TabletType.PRIMARY
                        || workspace.capabilities().restoresPrimary())
                .toList();
        Function<Tablet, String> consequence = target -> target.type() == TabletType.PRIMARY
                ? "All of %s goes back to the backup %s, and every commit since then is lost. The other shards stay as they are, so transactions that spanned shards are left half applied."
                        .formatted(shard.id(), backup.name())
                : "All data on %s is deleted and replaced by the backup %s. It then catches up with its primary, so the shard's rows do not go back in time.%s"
                        .formatted(target.alias(), backup.name(), aboutLastReplica(shard, target));
        Form form = new Form(anchor, "Restore a tablet of " + shard.id());
        ComboBox<Tablet> tablet = form.choice("restore-tablet", "Tablet", targets, BackupActions::label);
        form.explain(
                () -> Optional.ofNullable(tablet.getValue()).map(consequence).orElse(""));
        form.ask(() -> {
                    Form.require(
                            !targets.isEmpty(), "The shard has no tablet but its primary, which cannot be restored.");
                    return Form.chosen(tablet);
                })
                .ifPresent(target -> perform(new Action(
                        "Restore " + target.alias() + " from a backup",
                        consequence.apply(target),
                        "Restore",
                        progress -> {
                            workspace.admin().backups().restore(backup, target, progress);
                            return "It has the backup's data.";
                        })));
    }

    void remove(Backup backup, List<Backup> all) {
        boolean last = all.stream()
                .noneMatch(other ->
                        other.shard().equals(backup.shard()) && other.flaw().isEmpty() && !other.equals(backup));
        perform(new Action(
                "Remove a backup of " + backup.keyspace() + "/" + backup.shard(),
                backup.name() + " is deleted for good." + (last ? " The shard has no other backup." : ""),
                "Remove backup",
                Action.doing(() -> workspace.admin().backups().remove(backup), "It is gone.")));
    }

    private void perform(Action action) {
        workspace.actions().perform(action, _ -> onChange.run());
    }
}
