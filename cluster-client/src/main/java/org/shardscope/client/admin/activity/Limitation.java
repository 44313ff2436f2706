package org.shardscope.client.admin.activity;

import org.shardscope.client.sql.WatchQuery;

/** Something that cannot be seen on a server, and what would show it. Both are sentences. */
public record Limitation(String problem, String remedy) {
    static final Limitation NO_PROCESS = new Limitation(
            "Sessions, locks and deadlocks are unknown: the account lacks the PROCESS privilege.",
            "GRANT PROCESS ON *.* to the account.");
    static final Limitation SCHEMA_OFF = new Limitation(
            "Statement totals, an idle session's last statement and the holders of metadata locks are unknown: performance_schema is off.",
            "Set performance_schema=ON in the server's options, and restart it.");
    static final Limitation SCHEMA_DENIED = new Limitation(
            "Statement totals, an idle session's last statement and the holders of some locks are unknown: the account may not read performance_schema.",
            "GRANT SELECT ON performance_schema.* to the account.");
    static final Limitation DIGESTS_OFF = new Limitation(
            "Statement totals are unknown: the server collects no digests.",
            "In performance_schema, enable the instruments statement/% and the consumers global_instrumentation and statements_digest.");
    static final Limitation CURRENT_OFF = new Limitation(
            "An idle session's last statement is known only if it was seen running.",
            "UPDATE performance_schema.setup_consumers SET enabled = 'YES' WHERE name IN ('thread_instrumentation', 'events_statements_current')");
    static final Limitation METADATA_OFF = new Limitation(
            "The holder of a metadata lock is inferred from the open transactions.",
            "UPDATE performance_schema.setup_instruments SET enabled = 'YES' WHERE name = 'wait/lock/metadata/sql/mdl'");
    static final Limitation DIGESTS_FULL = new Limitation(
            "New statements are counted together, as the server's digest table is full.",
            "TRUNCATE performance_schema.events_statements_summary_by_digest, or raise performance_schema_digests_size.");
    static final Limitation TOO_MANY_LOCKS = new Limitation(
            "So many sessions waited that reading who blocks whom would have slowed the server. Blockers were inferred.",
            "Look at the oldest open transactions.");
    static final Limitation TOO_MANY_SESSIONS = new Limitation(
            "Only the %,d longest-running sessions were read, so the load was higher than shown."
                    .formatted(WatchQuery.MOST_SESSIONS),
            "");
    public static final Limitation REPLICAS_DENIED = new Limitation(
            "Replicas are not looked for: the account may not list them.",
            "GRANT REPLICATION SLAVE ON *.* to the account, or on MariaDB REPLICATION MASTER ADMIN.");
    public static final Limitation REPLICA_UNNAMED = new Limitation(
            "A replica is not watched, as it reports no usable address.",
            "Set report_host and report_port on the replica.");
}
