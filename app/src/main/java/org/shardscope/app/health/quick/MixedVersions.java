package org.shardscope.app.health.quick;

import static java.util.stream.Collectors.groupingBy;
import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;

import com.google.common.base.Splitter;
import java.util.List;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.ServerSet;
import org.shardscope.client.sql.ServerIdentity;

/** A keyspace's servers should be of one version, and no replica of an older series than its primary. */
public final class MixedVersions extends ServerSetCheck {
    public MixedVersions() {
        super("versions", "Server versions");
    }

    @Override
    void judge(List<ServerSet> all, CheckOutcome outcome) {
        all.stream()
                .collect(groupingBy(set -> set.keyspace().isEmpty() ? set.name() : set.keyspace()))
                .forEach((name, sets) -> {
                    List<String> versions =
                            byValue(sets.stream().flatMap(set -> set.servers().stream()), MixedVersions::version);
                    boolean downhill = sets.stream()
                            .anyMatch(set -> set.primary().stream()
                                    .anyMatch(primary -> set.replicas().stream()
                                            .anyMatch(replica -> series(replica) < series(primary))));
                    if (versions.size() > 1) {
                        outcome.found(
                                        downhill ? WARNING : NOTE,
                                        name,
                                        downhill
                                                ? "A replica is of an older series than its primary."
                                                : "Its servers are of " + versions.size() + " versions.")
                                .causing(
                                        downhill
                                                ? "Replication to an older series is not supported, and can stop at any statement."
                                                : "A statement can be planned or answered differently from one server to the next.")
                                .shownBy(versions)
                                .fixedBy(new Fix.Manual("Finish the upgrade: the replicas first, then each primary."));
                    }
                });
    }

    /** vtgate puts a version of its own in place of the server's, but leaves InnoDB's. */
    private static String version(ServerSet.Member server) {
        return new ServerIdentity(server.values().getOrDefault("innodb_version", server.value("version")), "").number();
    }

    private static int series(ServerSet.Member server) {
        List<String> numbers = Splitter.on('.').splitToList(version(server));
        return Integer.parseInt(numbers.get(0)) * 100 + Integer.parseInt(numbers.get(1));
    }
}
