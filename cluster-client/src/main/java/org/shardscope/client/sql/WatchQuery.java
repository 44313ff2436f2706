package org.shardscope.client.sql;

import java.util.Collection;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Every statement that watching a server's activity sends. All only read, so a read-only client may have a tablet run
 * them. Each SELECT has the alias {@link #MARK}, which a digest keeps, so that it can be left out of the figures.
 */
public enum WatchQuery {
    FACTS(select(
            "VERSION()", "@@global.performance_schema, @@global.server_id FROM information_schema.engines LIMIT 1")),
    INSTRUMENTS(select("name", """
            enabled FROM performance_schema.setup_consumers \
            UNION ALL SELECT name, enabled FROM performance_schema.setup_instruments \
            WHERE name IN ('wait/lock/metadata/sql/mdl', 'statement/sql/select', 'wait/io/table/sql/handler') LIMIT 100""")),
    /** Without PROCESS the process list shows only the account's own sessions, and does not say so. This fails. */
    PROCESS_PRIVILEGE(select("COUNT(*)", "1 FROM information_schema.innodb_trx")),
    /** Takes none of the server's global mutexes, and needs MySQL 8.0.22. It lists replication's threads under the user who started them. */
    SESSIONS(sessions("performance_schema", """
            IF(p.id IN (SELECT processlist_id FROM performance_schema.threads \
            WHERE name LIKE 'thread/sql/replica%' OR name LIKE 'thread/sql/slave%'), 'system user', p.user)""")),
    CLASSIC_SESSIONS(sessions("information_schema", "p.user")),
    /** A session's row stays after its statement has ended. In one with a syntax error, any word may be a value. */
    STATEMENTS(select("t.processlist_id", """
            LEFT(s.sql_text, 2048), LEFT(s.digest_text, 2048) \
            FROM performance_schema.threads t \
            JOIN performance_schema.events_statements_current s ON s.thread_id = t.thread_id \
            WHERE s.nesting_event_level = 0 AND COALESCE(s.mysql_errno, 0) <> 1064 AND (t.processlist_command <> 'Sleep' \
            OR t.processlist_id IN (SELECT trx_mysql_thread_id FROM information_schema.innodb_trx) \
            OR t.thread_id IN (SELECT owner_thread_id FROM performance_schema.metadata_locks)) LIMIT 3000""")),
    ROW_WAITS(rowWaits(
            "requesting_engine_lock_id",
            "blocking_engine_transaction_id",
            "blocking_engine_lock_id",
            "performance_schema.data_lock_waits")),
    MARIADB_ROW_WAITS(rowWaits(
            "requested_lock_id", "blocking_trx_id", "blocking_lock_id", "information_schema.innodb_lock_waits")),
    /** Without the column that has the locked row's key. */
    WANTED_ROWS(select("engine_lock_id", """
            CONCAT(object_schema, '.', object_name), index_name FROM performance_schema.data_locks \
            WHERE lock_status = 'WAITING' LIMIT 3000""")),
    MARIADB_WANTED_ROWS(select(
            "lock_id", "REPLACE(lock_table, '`', ''), lock_index FROM information_schema.innodb_locks LIMIT 3000")),
    /** The name of a user's lock is a value, and is left out. */
    METADATA_LOCKS(select("t.processlist_id", """
            m.object_type, m.object_schema, IF(m.object_type LIKE 'USER%', CRC32(m.object_name), m.object_name), \
            m.lock_type, m.lock_status, t.processlist_user, t.processlist_host, t.processlist_db, t.processlist_time \
            FROM performance_schema.metadata_locks m \
            JOIN performance_schema.threads t ON t.thread_id = m.owner_thread_id \
            WHERE t.processlist_id <> CONNECTION_ID() LIMIT 5000""")),
    ALL_DIGESTS(digests("NULL", "")),
    RECENT_DIGESTS(digests("NULL", WatchQuery.RECENT)),
    ALL_DIGESTS_WITH_P99(digests("quantile_99 DIV 1000000", "")),
    RECENT_DIGESTS_WITH_P99(digests("quantile_99 DIV 1000000", WatchQuery.RECENT)),
    /** Completed by {@link #ofDigests}. */
    DIGEST_TEXTS(digestTexts("NULL")),
    DIGEST_TEXTS_WITH_SAMPLE(digestTexts("LEFT(query_sample_text, 2048)")),
    STATUS("""
            SHOW GLOBAL STATUS WHERE Variable_name IN ('Innodb_buffer_pool_reads', 'Innodb_buffer_pool_read_requests', \
            'Innodb_row_lock_waits', 'Innodb_history_list_length', 'Innodb_deadlocks', 'Threads_connected')"""),
    METRICS(select("name", """
            `count` FROM information_schema.innodb_metrics \
            WHERE name IN ('trx_rseg_history_len', 'lock_deadlocks') AND status = 'enabled' LIMIT 2""")),
    SETTINGS("""
            SHOW GLOBAL VARIABLES WHERE Variable_name IN ('binlog_format', 'binlog_row_image', 'character_set_server', \
            'collation_server', 'div_precision_increment', 'explicit_defaults_for_timestamp', 'group_concat_max_len', \
            'gtid_current_pos', 'gtid_mode', 'innodb_buffer_pool_size', 'innodb_flush_log_at_trx_commit', \
            'innodb_strict_mode', 'innodb_version', 'log_bin', 'lower_case_table_names', 'max_allowed_packet', \
            'max_connections', 'performance_schema_max_table_handles', 'read_only', 'server_id', 'server_uuid', \
            'sql_mode', 'super_read_only', 'sync_binlog', 'system_time_zone', 'time_zone', 'transaction_isolation', \
            'tx_isolation', 'version') OR Variable_name LIKE 'rpl_semi_sync%'"""),
    /** MySQL alone has it. SHOW would cut a long set short. */
    EXECUTED_GTIDS(select("@@global.gtid_executed", "1 LIMIT 1")),
    STANDING("""
            SHOW GLOBAL STATUS WHERE Variable_name = 'Uptime' OR Variable_name LIKE 'Rpl_semi_sync%' \
            OR Variable_name LIKE 'Performance_schema%lost'"""),
    IDLE_TRANSACTIONS(select("p.id", """
            p.time, x.trx_rows_locked + x.trx_rows_modified, p.user FROM information_schema.innodb_trx x \
            JOIN information_schema.processlist p ON p.id = x.trx_mysql_thread_id WHERE p.command = 'Sleep' LIMIT 3000""")),
    /** An insert or a scan counts under no index. */
    USED_INDEXES(select("object_schema", """
            object_name, index_name FROM performance_schema.table_io_waits_summary_by_index_usage \
            WHERE count_star > 0 AND object_schema NOT IN ('_vt', 'mysql', 'performance_schema') LIMIT 10000""")),
    /** Run 100 times, mostly with no index, within the last day, and reading 1,000 rows and 100 for each that it wanted. */
    SCANNING_DIGESTS(select("digest", """
            schema_name, LEFT(digest_text, 2048), sum_no_index_used, sum_rows_examined \
            FROM performance_schema.events_statements_summary_by_digest \
            WHERE schema_name <> '_vt' AND count_star >= 100 AND sum_no_index_used * 2 > count_star \
            AND last_seen > NOW() - INTERVAL 1 DAY AND sum_rows_examined >= 1000 * count_star \
            AND sum_rows_examined > 100 * (sum_rows_sent + sum_rows_affected) ORDER BY sum_rows_examined DESC LIMIT 50""")),
    INNODB_STATUS("SHOW ENGINE INNODB STATUS"),
    /** The statements of this account, which on a tablet is the one that clients share; then everyone's kills and DDL. */
    STATEMENT_COUNTS(select("SUBSTRING(event_name, 15)", """
            count_star, sum_timer_wait DIV 1000, sum_errors \
            FROM performance_schema.events_statements_summary_by_user_by_event_name \
            WHERE user = SUBSTRING_INDEX(CURRENT_USER(), '@', 1) \
            AND event_name REGEXP '^statement/sql/(select|insert.*|replace.*|update.*|delete.*|begin|commit|rollback)$' \
            UNION ALL SELECT CONCAT('Com_', SUBSTRING(event_name, 15)), count_star, 0, 0 \
            FROM performance_schema.events_statements_summary_global_by_event_name \
            WHERE event_name REGEXP '^statement/sql/(kill|(alter|create|drop|rename)_(table|index|view))$' \
            UNION ALL SELECT 'Uptime', CAST(variable_value AS UNSIGNED), CAST(UNIX_TIMESTAMP(NOW(6)) * 1000000 AS UNSIGNED), \
            @@global.server_id FROM performance_schema.global_status WHERE variable_name = 'Uptime' LIMIT 100""")),
    REPLICAS("SHOW REPLICAS"),
    CLASSIC_REPLICAS("SHOW SLAVE HOSTS"),
    REPLICA_CLIENTS(
            select("host", "id FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%' LIMIT 100"));

    public static final String MARK = "shardscope_watch";
    /** The most rows that any gives, which is also what a tablet allows by default. */
    public static final int MOST_ROWS = 10_000;

    public static final int MOST_SESSIONS = 3000;
    public static final int RECENT_SECONDS = 30;

    private static final String RECENT = " WHERE last_seen > NOW() - INTERVAL " + RECENT_SECONDS + " SECOND";
    private static final Pattern DIGEST_LIST =
            Pattern.compile("'[0-9a-f]++'(?:, '[0-9a-f]++')*+\\) LIMIT " + MOST_ROWS);

    private final String sql;

    WatchQuery(String sql) {
        this.sql = sql;
    }

    public String sql() {
        return sql;
    }

    public String ofDigests(Collection<String> digests) {
        return digests.stream()
                .map(SqlSession::quoteText)
                .collect(Collectors.joining(", ", sql, ") LIMIT " + MOST_ROWS));
    }

    public static boolean includes(String sql) {
        return Stream.of(values()).anyMatch(query -> query.is(sql));
    }

    private boolean is(String text) {
        return (this == DIGEST_TEXTS || this == DIGEST_TEXTS_WITH_SAMPLE)
                ? text.startsWith(sql)
                        && DIGEST_LIST.matcher(text.substring(sql.length())).matches()
                : text.equals(sql);
    }

    /** MySQL ends a reading that outlasts its caller's patience. */
    private static String select(String first, String rest) {
        return "SELECT /*+ MAX_EXECUTION_TIME(8000) */ " + first + " AS " + MARK + ", " + rest;
    }

    /** InnoDB gives a transaction's start in the system's time zone, whatever the session's is. */
    private static String sessions(String schema, String user) {
        return select("p.id", user + """
                , p.host, p.db, p.command, p.time, p.state, LEFT(p.info, 2048), x.trx_id, x.trx_started, \
                TIMESTAMPDIFF(SECOND, x.trx_started, CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', 'SYSTEM')), \
                x.trx_rows_locked, x.trx_rows_modified, x.trx_requested_lock_id FROM\s""" + schema + """
                .processlist p LEFT JOIN information_schema.innodb_trx x ON x.trx_mysql_thread_id = p.id \
                WHERE p.id <> CONNECTION_ID() AND (x.trx_id IS NOT NULL \
                OR p.command NOT IN ('Sleep', 'Daemon', 'Binlog Dump', 'Binlog Dump GTID')) \
                ORDER BY p.time DESC LIMIT\s""" + MOST_SESSIONS);
    }

    /** Each waiter also waits for those queued before it, so the holders come first. */
    private static String rowWaits(String wanted, String blocker, String held, String table) {
        return select(wanted, blocker + ", " + held + """
                 IN (SELECT trx_requested_lock_id FROM information_schema.innodb_trx \
                WHERE trx_requested_lock_id IS NOT NULL) AS queued FROM\s""" + table + " ORDER BY queued LIMIT 3000");
    }

    private static String digests(String p99, String filter) {
        return select(
                "digest",
                """
                schema_name, UNIX_TIMESTAMP(first_seen), UNIX_TIMESTAMP(NOW(6)), count_star, sum_timer_wait, \
                sum_rows_examined, sum_rows_sent, sum_errors,\s""" + p99
                        + " FROM performance_schema.events_statements_summary_by_digest" + filter
                        + " ORDER BY last_seen DESC LIMIT " + MOST_ROWS);
    }

    private static String digestTexts(String sample) {
        return select(
                "digest",
                "schema_name, LEFT(digest_text, 2048), " + sample
                        + " FROM performance_schema.events_statements_summary_by_digest WHERE digest IN (");
    }
}
