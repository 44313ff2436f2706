package org.shardscope.engine.gateway.session;

import java.math.BigInteger;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.throttler.KeyspaceThrottler;
import org.shardscope.collations.Collation;
import org.shardscope.engine.gateway.schema.DdlStrategy;
import org.shardscope.engine.gateway.session.charset.ValuesAsSql;
import org.shardscope.engine.gateway.shard.Failures;
import org.shardscope.engine.gateway.shard.TransactionMode;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.sql.Expression.Literal;

/** The system variables that the gateway answers for a session, because its pooled connections do not carry them. */
final class GatewayVariables {
    /** Vitess's own and the gateway's, which no server knows. */
    static final Set<String> VITESS = Set.of(
            "transaction_mode",
            "workload",
            "planner",
            "store",
            "compatibility",
            "ddl_strategy",
            "query_timeout",
            "skip_query_plan_cache",
            "enable_system_settings",
            "migration_context",
            WriteThrottle.VARIABLE);
    /** Servers' variables that would harm a pooled connection or a query that the engine wrote. */
    static final Set<String> KEPT = Set.of(
            "sql_select_limit",
            "wait_timeout",
            "interactive_timeout",
            "net_read_timeout",
            "net_write_timeout",
            "session_track_schema",
            "session_track_state_change",
            "session_track_system_variables",
            "session_track_transaction_info",
            "session_track_gtids");

    private static final Set<String> WORKLOADS = Set.of("OLTP", "OLAP", "DBA", "UNSPECIFIED");
    private static final Set<String> ON = Set.of("1", "ON");
    private static final Set<String> OFF = Set.of("0", "OFF");

    private GatewayVariables() {}

    /** Null if any connection with the session's settings has the answer. */
    static @Nullable Literal valueOf(String name, SessionState session) {
        Literal kept = session.kept.get(name);
        if (kept != null) {
            return kept;
        }
        Collation results = session.charsets.results();
        return switch (name) {
            case "autocommit" -> flag(session.autocommit);
            case "in_transaction" -> flag(session.link.openTransaction() != null);
            case "tx_read_only", "transaction_read_only" ->
                flag(session.link.options().readOnly());
            case "character_set_client" ->
                Literal.string(session.charsets.client().name());
            case "character_set_results" ->
                results == null
                        ? Literal.NULL
                        : Literal.string(results.characterSet().name());
            case "last_insert_id", "identity" -> ValuesAsSql.unsigned(session.link.lastInsertId());

            // The shards have no one GTID set, and mysqldump would otherwise lock every table to record one.
            case "gtid_mode" ->
                session.dialect.isMariaDb() || session.target.destination() != null ? null : Literal.string("OFF");
            case "collation_database" ->
                Literal.string(session.collationOf(session.anyKeyspace()).name());
            case "character_set_database" ->
                Literal.string(session.collationOf(session.anyKeyspace())
                        .characterSet()
                        .name());
            case "pseudo_thread_id" -> Literal.of(session.id);
            case "warning_count" -> Literal.of(session.previousDiagnostics.count());
            case "error_count" ->
                Literal.of(session.previousDiagnostics.errors().size());
            case "transaction_mode" ->
                Literal.string(session.link.options().mode().name());
            case "planner" -> Literal.string(session.planner.toString());
            case "store" -> Literal.string(session.store.toString());
            case "compatibility" -> GlobalVariables.shown(session.compatibility);
            case "workload" -> Literal.string("OLTP");
            case "ddl_strategy" -> Literal.string("direct");
            case "migration_context", WriteThrottle.VARIABLE -> Literal.string("");
            case "query_timeout", "skip_query_plan_cache" -> Literal.of(0);
            case "enable_system_settings" -> Literal.of(1);
            default -> null;
        };
    }

    /** Checks a value for one of {@link #VITESS}, and returns the action that sets it. A null value is DEFAULT. */
    static Runnable vitessSetter(String name, @Nullable String value, SessionState session) {
        String word = value == null ? "UNSPECIFIED" : value.toUpperCase(Locale.ROOT);
        if (name.equals("transaction_mode")) {
            TransactionMode mode = GlobalVariables.parseMode(value, session.services.globals.transactionMode);
            if (session.link.openTransaction() != null) {
                throw TransactionControl.alreadyInProgress();
            }
            return () -> session.link.setOptions(session.link.options().withMode(mode));
        }
        if (name.equals("store")) {
            Store store = value == null ? session.services.globals.store : Store.parse(value);
            return () -> session.store = store;
        }
        if (name.equals("compatibility")) {
            VitessVersion vitess = GlobalVariables.parseCompatibility(value, session.services.globals.compatibility);
            return () -> session.compatibility = vitess;
        }
        if (name.equals("planner")) {
            PlannerKind planner = value == null ? session.services.planner : PlannerKind.parse(value);
            return () -> session.planner = planner;
        }
        if (value == null) {
            return () -> session.kept.remove(name);
        }
        Literal checked =
                switch (name) {
                    case "workload" -> WORKLOADS.contains(word) ? Literal.string(word) : null;
                    case "ddl_strategy" ->
                        Literal.string(DdlStrategy.parse(value).toString());
                    case "query_timeout" -> word.matches("\\d{1,9}") ? Literal.of(Long.parseLong(word)) : null;
                    case "skip_query_plan_cache" ->
                        ON.contains(word) || OFF.contains(word) ? flag(ON.contains(word)) : null;
                    case "enable_system_settings" -> ON.contains(word) ? flag(true) : null;
                    case WriteThrottle.VARIABLE ->
                        value.length() <= KeyspaceThrottler.MAX_NAME_LENGTH ? Literal.string(value) : null;
                    default -> Literal.string(value);
                };
        if (checked == null) {
            throw Failures.wrongValue(name, value);
        }
        return () -> session.kept.put(name, checked);
    }

    /** A kept number, capped to what a long holds; {@code otherwise} if the client has not set it. */
    static long number(String name, SessionState session, long otherwise) {
        Literal kept = session.kept.get(name);
        return kept == null
                ? otherwise
                : new BigInteger(kept.value())
                        .min(BigInteger.valueOf(Long.MAX_VALUE))
                        .longValue();
    }

    private static Literal flag(boolean on) {
        return Literal.of(on ? 1 : 0);
    }
}
