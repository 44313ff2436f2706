package org.shardscope.engine.gateway.session;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.shardscope.engine.gateway.session.charset.CharsetSettings;
import org.shardscope.engine.gateway.session.charset.ValuesAsSql;
import org.shardscope.engine.gateway.shard.Isolation;
import org.shardscope.engine.gateway.shard.ShardLink;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerConnection;

/** Which of a server's session variables a client may set, and what each then does. */
final class ServerVariables {
    /** They steer replication, the protocol or generated values, which the engine must control itself. */
    private static final Pattern FORBIDDEN = Pattern.compile(
            "(binlog|gtid|pseudo|wsrep|xa|original|immediate|rbr|idle|debug)_.*|skip_\\w*replication|server_id|insert_id|rand_seed[12]"
                    + "|resultset_metadata|require_row_format|character_set_(database|filesystem)|collation_database");
    /** Variables that may be set only to what they already are. */
    private static final Map<String, String> FIXED = Map.of(
            "sql_log_bin", "1",
            "sql_auto_is_null", "0",
            "completion_type", "NO_CHAIN",
            "default_storage_engine", "InnoDB",
            "storage_engine", "InnoDB");

    private static final List<String> FOREIGN_SQL_MODES =
            List.of("ORACLE", "MSSQL", "EMPTY_STRING_IS_NULL", "SIMULTANEOUS_ASSIGNMENT");

    private static final Set<String> SPECIAL = Set.of(
            "autocommit",
            "last_insert_id",
            "identity",
            "tx_read_only",
            "transaction_read_only",
            "tx_isolation",
            "transaction_isolation");

    private ServerVariables() {}

    static void checkName(String name) {
        if (FORBIDDEN.matcher(name).matches()) {
            throw SqlError.unsupported("setting " + name);
        }
    }

    /** Refuses a value under which the engine would answer wrongly. */
    static void checkValue(String name, String value) {
        String fixed = FIXED.get(name);
        String plain = value.equalsIgnoreCase("ON") ? "1" : value.equalsIgnoreCase("OFF") ? "0" : value;
        if (fixed != null && !fixed.equalsIgnoreCase(plain)) {
            throw SqlError.unsupported("setting %s to anything but %s".formatted(name, fixed));
        }
        for (String mode : FOREIGN_SQL_MODES) {
            if (name.equals("sql_mode") && value.contains(mode)) {
                throw SqlError.unsupported("the sql_mode " + mode);
            }
        }
    }

    /** Whether setting the variable changes nothing but the variable. */
    static boolean isPlainSetting(String name) {
        return !SPECIAL.contains(name)
                && !CharsetSettings.VARIABLES.contains(name)
                && !GatewayVariables.VITESS.contains(name);
    }

    /** The value on a connection, under a comment with hints. */
    static Literal read(String name, String hints, ServerConnection server) {
        RowStream result =
                (RowStream) server.execute("SELECT " + hints + " @@session." + Printer.identifier(name) + " LIMIT 1");
        return ValuesAsSql.forSystemVariable(
                result.toList().getFirst(), 0, result.columns().getFirst().type());
    }

    /** Makes a value that a server has accepted part of the session. */
    static void apply(String name, Literal value, boolean isDefault, SessionState session) {
        ShardLink link = session.link;
        switch (name) {
            case "autocommit" -> TransactionControl.setAutocommit(value.value().equals("1"), session);
            case "last_insert_id", "identity" -> link.setLastInsertId(Long.parseUnsignedLong(value.value()));
            case "tx_read_only", "transaction_read_only" ->
                link.setOptions(link.options().withReadOnly(value.value().equals("1")));
            case "tx_isolation", "transaction_isolation" ->
                TransactionControl.setIsolation(Isolation.ofVariable(value.value()), session);
            default -> {
                session.changes.variable(name, value.value());
                if (name.equals("sql_mode")) {
                    session.dialect = session.dialect.withSqlMode(value.value());
                }
                if (GatewayVariables.KEPT.contains(name)) {
                    session.kept.put(name, value);
                } else if (!FIXED.containsKey(name)) {
                    link.setSettings(
                            isDefault
                                    ? link.settings().without(name)
                                    : link.settings().with(name, value.sql()));
                }
            }
        }
    }
}
