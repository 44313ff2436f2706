package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;

import com.google.common.collect.Iterables;
import java.util.List;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.ServerSet;

/** After a failover a replica's settings are the shard's, so they should be the primary's. */
public final class DifferingSettings extends ServerSetCheck {
    /** Replicas are often tuned apart on purpose, and may keep no binary log. */
    private static final List<String> OF_CAPACITY = List.of(
            "innodb_buffer_pool_size", "innodb_flush_log_at_trx_commit", "log_bin", "max_connections", "sync_binlog");

    private static final List<String> OF_MEANING = List.of(
            "binlog_format",
            "binlog_row_image",
            "character_set_server",
            "collation_server",
            "div_precision_increment",
            "explicit_defaults_for_timestamp",
            "group_concat_max_len",
            "gtid_mode",
            "innodb_strict_mode",
            "lower_case_table_names",
            "max_allowed_packet",
            "sql_mode",
            "time_zone",
            "transaction_isolation",
            "tx_isolation");

    public DifferingSettings() {
        super("settings", "Settings within a shard");
    }

    @Override
    void judge(List<ServerSet> sets, CheckOutcome outcome) {
        for (ServerSet set : sets) {
            for (String variable : Iterables.concat(OF_MEANING, OF_CAPACITY)) {
                List<String> values = byValue(
                        set.servers().stream().filter(server -> server.values().containsKey(variable)),
                        server -> value(server, variable));
                boolean meaning = OF_MEANING.contains(variable);
                if (values.size() > 1) {
                    outcome.found(
                                    meaning ? WARNING : NOTE,
                                    set.name() + " " + variable,
                                    "Its servers differ in " + variable + ".")
                            .causing(
                                    meaning
                                            ? "The same statement can act differently on a replica, and on the primary after a failover."
                                            : "A failover changes what the primary can bear, or what a crash loses.")
                            .shownBy(values)
                            .fixedBy(
                                    new Fix.Manual("Give each server the same value, also in its configuration file."));
                }
            }
        }
    }

    private static String value(ServerSet.Member server, String variable) {
        String value = server.value(variable);
        return variable.equals("time_zone") && value.equals("SYSTEM")
                ? server.value("system_time_zone").replace("UTC", "+00:00")
                : value;
    }
}
