package org.shardscope.app.operations;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.SemiSyncWarning;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.Capabilities;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Backup;
import org.shardscope.client.admin.Backups;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/** Says what taking, restoring or removing a backup would do, as an action that does it. */
record BackupPlans(Backups backups, Capabilities capabilities) {
    /** In the order in which they are best spared. */
    private static final List<TabletType> SOURCES =
            List.of(TabletType.SPARE, TabletType.DRAINED, TabletType.RDONLY, TabletType.REPLICA, TabletType.PRIMARY);

    static List<Tablet> tablets(Shard shard) {
        return shard.tablets().stream()
                .filter(tablet -> SOURCES.contains(tablet.type()) && !tablet.isLearner())
                .sorted(Comparator.comparing(tablet -> SOURCES.indexOf(tablet.type())))
                .toList();
    }

    /**
     * The tablet that is best spared, among those that keep up with the primary. A drained one may be in someone's use.
     */
    static Tablet source(ShardStatus shard, boolean allowPrimary) throws InvalidEntry {
        Function<Tablet, Optional<Duration>> lag =
                tablet -> shard.tablet(tablet.alias()).flatMap(TabletStatus::lag);
        return tablets(shard.shard()).stream()
                .filter(tablet ->
                        tablet.type() != TabletType.DRAINED && lag.apply(tablet).isPresent())
                .min(Comparator.comparing(tablet -> lag.apply(tablet).orElseThrow()))
                .or(() -> shard.shard().primary().filter(_ -> allowPrimary))
                .orElseThrow(() -> new InvalidEntry(shard.shard().id() + " has no replica that is replicating."));
    }

    /** All at the same time. Each is taken even if another fails. */
    Action take(String subject, Map<ShardStatus, Tablet> sources) {
        List<String> warnings = new ArrayList<>();
        sources.forEach((shard, tablet) -> warnings.addAll(risks(shard, tablet)));
        boolean several = sources.size() > 1;
        return new Action(
                        "Back up " + subject
                                + (several
                                        ? ""
                                        : " from "
                                                + sources.values()
                                                        .iterator()
                                                        .next()
                                                        .alias()),
                        "A tablet's server may be stopped for its backup, and then serves nothing until it has caught up again."
                                + (capabilities.backsUpKeyspaceAtOnce()
                                        ? " All shards that serve are backed up as of one moment, for which the keyspace's traffic waits."
                                        : several
                                                ? " The shards are backed up side by side, but not as of one moment."
                                                : ""),
                        several ? "Take " + sources.size() + " backups" : "Take backup",
                        progress -> several && capabilities.backsUpKeyspaceAtOnce()
                                ? takeAtOnce(sources, progress)
                                : take(sources, progress))
                .withWarnings(warnings)
                .withDetails(
                        several
                                ? sources.entrySet().stream()
                                        .map(source ->
                                                source.getKey().shard().name() + " from " + label(source.getValue()))
                                        .collect(Collectors.joining("\n"))
                                : "");
    }

    static String label(Tablet tablet) {
        return tablet.alias() + "  ·  " + tablet.type().name().toLowerCase(Locale.ROOT);
    }

    private static List<String> risks(ShardStatus shard, Tablet source) {
        if (source.type() == TabletType.PRIMARY) {
            return List.of("%s is the primary, so %s may take no queries meanwhile."
                    .formatted(source.alias(), shard.shard().id()));
        }
        List<String> risks = new ArrayList<>(SemiSyncWarning.without(source, shard));
        Optional<TabletStatus> status = shard.tablet(source.alias());
        if (status.flatMap(TabletStatus::lag).isEmpty()) {
            risks.add(source.alias() + " is not known to be replicating, so its backup may lack recent commits.");
        }
        if (status.filter(TabletStatus::hasErrant).isPresent()) {
            risks.add(source.alias() + " has errant transactions, and so will its backup.");
        }
        return risks;
    }

    private String take(Map<ShardStatus, Tablet> sources, Consumer<String> progress) throws Exception {
        FanOut<Tablet, Tablet> taken = FanOut.askAtOnce(sources.values(), tablet -> {
            backups.take(
                    tablet, tablet.type() == TabletType.PRIMARY, line -> progress.accept(tablet.alias() + ": " + line));
            return tablet;
        });
        if (taken.failures().isEmpty()) {
            return sources.size() == 1 ? "The backup is stored." : "All " + sources.size() + " backups are stored.";
        }
        if (sources.size() == 1 && taken.failures().values().iterator().next() instanceof Exception only) {
            throw only;
        }
        throw new ClusterException("%d of %d backups are stored."
                        .formatted(taken.answers().size(), sources.size())
                + sources.entrySet().stream()
                        .flatMap(source -> Stream.ofNullable(taken.failures().get(source.getValue()))
                                .map(failure -> "\n" + source.getKey().shard().name() + ": " + Words.reason(failure)))
                        .collect(Collectors.joining()));
    }

    private String takeAtOnce(Map<ShardStatus, Tablet> sources, Consumer<String> progress) throws ClusterException {
        Map.Entry<ShardStatus, Tablet> first = sources.entrySet().iterator().next();
        backups.take(
                first.getValue(),
                sources.values().stream().anyMatch(tablet -> tablet.type() == TabletType.PRIMARY),
                progress);
        Backup newest = backups.of(first.getKey().shard()).getFirst();
        List<String> lacking = lacking(
                newest, sources.keySet().stream().map(ShardStatus::shard).toList());
        if (!lacking.isEmpty()) {
            throw new ClusterException("Only %s is backed up. There is no backup of %s from the same moment."
                    .formatted(newest.shard(), Words.list(lacking)));
        }
        return "All " + sources.size() + " backups are stored.";
    }

    /** Those of the shards that have no backup from the same moment. */
    private List<String> lacking(Backup backup, List<Shard> shards) throws ClusterException {
        List<String> lacking = new ArrayList<>();
        for (Shard shard : shards) {
            if (backups.of(shard).stream().noneMatch(other -> other.taken().equals(backup.taken()))) {
                lacking.add(shard.name());
            }
        }
        return lacking;
    }

    List<Tablet> restorable(Shard shard) {
        return tablets(shard).stream()
                .filter(tablet -> tablet.type() != TabletType.PRIMARY || capabilities.restoresPrimary())
                .toList();
    }

    /** For a primary. {@code serving} are the keyspace's shards that serve. */
    Action rewind(Backup backup, Shard shard, List<Shard> serving, Tablet primary) throws ClusterException {
        List<Shard> together = shard.serving() ? serving : List.of(shard);
        List<String> lacking = lacking(backup, together);
        String subject = lacking.isEmpty() && together.size() > 1 ? backup.keyspace() : shard.id();
        String moment = backup.taken().map(Words::moment).orElse(backup.name());
        return new Action(
                        "Take " + subject + " back in time",
                        "All of %s goes back to %s, and every commit since then is lost. Other keyspaces stay as they are."
                                .formatted(subject, moment),
                        "Restore",
                        progress -> {
                            backups.restore(backup, primary, progress);
                            return subject + " has the data of " + moment + ".";
                        })
                .withWarnings(
                        lacking.isEmpty()
                                ? List.of()
                                : List.of(
                                        "There is no backup of %s from the same moment, so transactions that spanned shards are left half applied."
                                                .formatted(Words.list(lacking))));
    }

    Action restore(Backup backup, ShardStatus shard, Tablet target) {
        String consequence =
                "All data on %s is deleted and replaced by the backup %s. It then catches up with its primary, if that still has the binary logs since then, so the shard's rows do not go back in time."
                        .formatted(target.alias(), backup.name());
        return new Action(
                        "Restore " + target.alias() + " from a backup",
                        consequence
                                + (backup.condition() == Backup.Condition.SOUND
                                        ? ""
                                        : " The tablet first checks that it can use this backup, and deletes nothing if it cannot."),
                        "Restore",
                        progress -> backups.restore(backup, target, progress)
                                .map(name -> "It has the data of " + name + ".")
                                .orElse("It was restored, but its log does not say from which backup."))
                .withWarnings(SemiSyncWarning.without(target, shard));
    }

    /** {@code all} are the backups of its shard. */
    Action remove(Backup backup, List<Backup> all) {
        List<Backup> others = all.stream()
                .filter(other -> other.mayBeRestorable() && !other.equals(backup))
                .toList();
        String warning = others.isEmpty()
                ? "The shard has no other backup."
                : "This may be the shard's only usable backup. The cluster does not say whether the others are complete, or only increments of this one.";
        return new Action(
                        "Remove a backup of " + backup.keyspace() + "/" + backup.shard(),
                        backup.name() + " is deleted for good."
                                + (capabilities.backsUpKeyspaceAtOnce()
                                        ? " The keyspace can then no longer go back to that moment."
                                        : ""),
                        "Remove backup",
                        Action.doing(
                                () -> backups.remove(backup),
                                backup.name() + " was deleted. The shard has "
                                        + Words.count(others.size(), "other backup") + "."))
                .withWarnings(
                        others.stream().anyMatch(other -> other.condition() == Backup.Condition.SOUND)
                                ? List.of()
                                : List.of(warning));
    }
}
