package org.shardscope.engine.tablet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.tablet.replication.ReplicaStatus;
import org.shardscope.engine.tablet.replication.Replication;
import org.shardscope.engine.tablet.server.ServerControl;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;

/**
 * A tablet's server at one moment.
 *
 * @param variables some global variables and semi-sync counters, by MySQL 8.4's names in lower case
 * @param position all that it has logged, in its own text for GTIDs
 * @param replica empty if it follows nobody
 */
public record TabletServerStatus(
        Map<String, String> variables, String position, Optional<ReplicaStatus> replica, boolean commitsAreStuck) {
    private static final String VARIABLES = """
            SHOW GLOBAL VARIABLES WHERE Variable_name LIKE 'rpl_semi_sync%' OR Variable_name IN ('server_id',
            'server_uuid', 'version', 'version_comment', 'read_only', 'super_read_only', 'gtid_mode', 'gtid_purged',
            'binlog_format', 'binlog_row_image', 'log_bin', 'log_slave_updates', 'log_replica_updates')""";

    /** Fails with a {@link SqlError} if the server is dead or frozen. */
    public static TabletServerStatus of(LocalTablet tablet) {
        Replication replication = Replication.of(tablet.server().binary());
        // A copy of its files stops a server for a moment.
        if (!Waiting.until(Duration.ofSeconds(1), () -> !tablet.server().isFrozen())) {
            throw new SqlError(ErrorCode.SERVER_UNREACHABLE, tablet.spec().alias() + " does not answer");
        }
        try (ServerControl control = new ServerControl(tablet.keeper())) {
            return control.ask(server -> {
                Map<String, String> variables = new HashMap<>();
                for (String query : List.of(VARIABLES, "SHOW GLOBAL STATUS LIKE 'rpl_semi_sync%'")) {
                    for (Row row : server.query(query)) {
                        String name = requireNonNull(row.text(0)).toLowerCase(Locale.ROOT);
                        variables.put(
                                name.replace("master", "source").replace("slave", "replica"),
                                requireNonNullElse(row.text(1), ""));
                    }
                }
                Optional<ReplicaStatus> replica = Optional.of(replication.status(server))
                        .filter(status -> !status.fields().isEmpty());
                return new TabletServerStatus(
                        variables,
                        replication.position(server),
                        replica,
                        tablet.heartbeat().isStuck());
            });
        }
    }

    /** Empty if the server has no such variable. */
    public String text(String variable) {
        return variables.getOrDefault(variable, "");
    }

    public boolean isOn(String variable) {
        return text(variable).equals("ON");
    }

    public long number(String variable) {
        return text(variable).isEmpty() ? 0 : Long.parseUnsignedLong(text(variable));
    }
}
