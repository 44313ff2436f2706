package org.shardscope.engine.tablet.replicaset;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.client.topology.TabletType;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.tablet.Heartbeat;
import org.shardscope.engine.tablet.TabletAlias;
import org.shardscope.engine.tablet.TabletSpec;
import org.shardscope.engine.tablet.replication.MysqlReplication;
import org.shardscope.engine.tablet.server.ServerAccounts;
import org.shardscope.engine.tablet.server.ServerBinary;
import org.shardscope.engine.tablet.server.ServerFolder;
import org.shardscope.engine.tablet.server.ServerSettings;

/** The options, databases and privileges of a tablet's server. They are the same for any role, bar the handicap. */
public final class TabletSettings {
    /** Only statements and locks are instrumented, and only once somebody watches: it costs a point select a tenth more. */
    private static final List<String> PERFORMANCE_SCHEMA = Stream.of(
                    "=ON",
                    "-instrument=%=OFF",
                    "-instrument=statement/%=ON",
                    "-instrument=wait/lock/metadata/sql/mdl=ON",
                    "-consumer-global-instrumentation=OFF",
                    "-consumer-events-statements-current=ON",
                    "-consumer-events-statements-history=OFF",
                    "-digests-size=2000",
                    "-accounts-size=0",
                    "-hosts-size=0",
                    "-users-size=0",
                    "-events-statements-history-size=0",
                    "-events-statements-history-long-size=0",
                    "-events-stages-history-size=0",
                    "-events-stages-history-long-size=0",
                    "-events-waits-history-size=0",
                    "-events-waits-history-long-size=0",
                    "-events-transactions-history-size=0",
                    "-events-transactions-history-long-size=0",
                    "-max-statement-stack=1",
                    "-max-table-handles=0",
                    "-max-table-instances=0",
                    "-max-file-instances=0",
                    "-max-mutex-instances=0",
                    "-max-rwlock-instances=0",
                    "-max-cond-instances=0",
                    "-max-socket-instances=0",
                    "-max-program-instances=0",
                    "-max-prepared-statements-instances=0",
                    "-session-connect-attrs-size=0",
                    "-error-size=0")
            .map(option -> "--loose-performance-schema" + option)
            .toList();

    public static final String SIDECAR = "_vt";

    public static final String SCRATCH = "_vt_gather";
    private static final int REPLICA_NICENESS = 10;
    private static final boolean HAS_NICE = ServerBinary.findProgram("nice").isPresent();

    private TabletSettings() {}

    /** What holds the replicas back. With none, a replica on its primary's machine would hardly ever lag. */
    public static Optional<String> replicaHandicap() {
        return HAS_NICE
                ? Optional.of("Replicas run at low CPU priority (nice " + REPLICA_NICENESS + ")")
                : Optional.empty();
    }

    /** Where commits wait for replicas, holding those back would slow every commit and every failover. */
    static int niceness(TabletSpec spec, List<TabletSpec> shard) {
        long replicas = shard.stream()
                .filter(other -> other.type() == TabletType.REPLICA)
                .count();
        return HAS_NICE && !spec.isPrimary() && replicas < Quorum.FEWEST_VOTERS ? REPLICA_NICENESS : 0;
    }

    static ServerSettings of(TabletSpec spec, ServerBinary binary, ServerAccounts accounts) {
        return new ServerSettings(
                new ServerFolder(spec.folder()),
                spec.preferredMysqlPort(),
                accounts.root(),
                options(spec.alias(), binary),
                firstStatements(spec.shard().keyspace(), binary.kind(), accounts),
                0);
    }

    private static List<String> options(TabletAlias alias, ServerBinary binary) {
        List<String> options = new ArrayList<>(List.of(
                "--server-id=" + alias.uid(),
                // A server takes writes, or follows another, only once its tablet says so.
                "--read-only",
                "--skip-slave-start",
                "--innodb-flush-log-at-trx-commit=1",
                "--sync-binlog=1",
                "--log-bin=binlog",
                "--log-slave-updates",
                "--binlog-format=ROW",
                // Followers of the log need whole rows, with their columns' names, signs and character sets.
                "--binlog-row-image=FULL",
                "--binlog-row-metadata=FULL",
                "--log-bin-trust-function-creators",
                // Only whole files can be purged, so they are small.
                "--max-binlog-size=8M",
                "--relay-log=relay",
                "--max-relay-log-size=4M",
                "--relay-log-space-limit=16M",
                "--relay-log-recovery"));
        options.addAll(
                switch (binary.kind()) {
                    case MARIADB ->
                        List.of(
                                "--gtid-strict-mode",
                                "--binlog-annotate-row-events=OFF",
                                "--loose-slave-connections-needed-for-purge=0");
                    case MYSQL ->
                        List.of(
                                new MysqlReplication(binary.series()).pluginOption(),
                                "--gtid-mode=ON",
                                "--enforce-gtid-consistency",
                                "--binlog-expire-logs-seconds=0",
                                // With a worker, the thread that feeds it spins. MySQL 9 raises this to its least, 1.
                                "--loose-replica-parallel-workers=0");
                });
        options.addAll(PERFORMANCE_SCHEMA);
        return options;
    }

    private static List<String> firstStatements(String keyspace, ServerKind kind, ServerAccounts accounts) {
        String gateway = accounts.gateway().sqlName();
        List<String> statements = new ArrayList<>(List.of(
                // MySQL runs these statements with its compiled-in character set, whatever the options say.
                "CREATE DATABASE IF NOT EXISTS `" + keyspace + "` CHARACTER SET utf8mb4",
                "CREATE DATABASE IF NOT EXISTS " + SCRATCH + " CHARACTER SET utf8mb4",
                "CREATE DATABASE IF NOT EXISTS " + SIDECAR,
                Heartbeat.CREATE_TABLE,
                accounts.gateway().createStatement(),
                "GRANT ALL ON " + exactly(keyspace) + " TO " + gateway,
                "GRANT ALL ON " + exactly(SCRATCH) + " TO " + gateway,
                "GRANT SELECT ON " + exactly(SIDECAR) + " TO " + gateway,
                accounts.replication().createStatement(),
                "GRANT REPLICATION SLAVE ON *.* TO " + accounts.replication().sqlName()));
        // For unlogged scratch work, XA RECOVER, syncing a commit, and reading lock waits and replication status.
        statements.addAll(
                switch (kind) {
                    case MARIADB ->
                        List.of(
                                "GRANT BINLOG ADMIN, PROCESS, RELOAD, SLAVE MONITOR ON *.* TO " + gateway,
                                "GRANT SELECT ON performance_schema.* TO " + gateway);
                    case MYSQL ->
                        List.of(
                                "GRANT SESSION_VARIABLES_ADMIN, XA_RECOVER_ADMIN, PROCESS, REPLICATION CLIENT ON *.* TO "
                                        + gateway,
                                "GRANT SELECT ON performance_schema.* TO " + gateway);
                });
        return statements;
    }

    /** In a grant, a bare underscore matches any character. */
    private static String exactly(String database) {
        return "`" + database.replace("_", "\\_") + "`.*";
    }
}
