package org.shardscope.engine.gateway.session;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Setting;
import org.shardscope.engine.sql.VariableHints;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/**
 * Gives the session other values of system variables for one statement, so that every part of its plan has them. MySQL
 * asks for that with SET_VAR hints, and MariaDB with SET STATEMENT.
 */
final class StatementVariables {
    private final SessionState session;

    StatementVariables(SessionState session) {
        this.session = session;
    }

    /** Returns the statement without its hints. A server says what they come to, and warns of those that it ignores. */
    Statement applyHints(Statement statement) {
        VariableHints hints = new VariableHints();
        Statement plain = hints.statement(statement);
        if (hints.names().isEmpty()) {
            return statement;
        }
        Map<String, Literal> values =
                session.link.ask(session.anyKeyspace(), connection -> hinted(hints, connection.server()));
        override(
                values.keySet(),
                () -> values.forEach((name, value) -> {
                    ServerVariables.checkName(name);
                    ServerVariables.checkValue(name, value.value());
                    ServerVariables.apply(name, value, false, session);
                }));
        return plain;
    }

    private Map<String, Literal> hinted(VariableHints hints, ServerConnection server) {
        server.query("SELECT " + hints.comment() + " 1 LIMIT 1");
        session.diagnostics.collect(server);
        Map<String, Literal> changed = new LinkedHashMap<>();
        for (String name : hints.names()) {
            try {
                Literal value = ServerVariables.read(name, hints.comment(), server);
                if (name.equals("sql_select_limit") || !value.equals(ServerVariables.read(name, "", server))) {
                    changed.put(name, value);
                }
            } catch (SqlError e) {
                if (!e.is(ErrorCode.UNKNOWN_VARIABLE, ErrorCode.WRONG_VARIABLE_SCOPE)) {
                    throw e;
                }
            }
        }
        return changed;
    }

    void apply(List<Setting> settings, SessionQueries queries) {
        List<String> names = settings.stream()
                .map(setting -> ((Setting.Variable) setting).variable().name())
                .toList();
        for (String name : names) {
            if (!ServerVariables.isPlainSetting(name)) {
                throw SqlError.unsupported(name + " in SET STATEMENT");
            }
        }
        override(names, () -> new SetStatement(session, queries).run(new Statement.SetVariables(settings)));
    }

    private void override(Collection<String> names, Runnable change) {
        Map<String, String> carried = session.link.settings().variables();
        Map<String, Literal> kept = Map.copyOf(session.kept);
        Dialect dialect = session.dialect;
        session.afterStatement.push(() -> {
            for (String name : names) {
                session.kept.compute(name, (_, _) -> kept.get(name));
                set(name, carried.get(name));
            }
            session.dialect = dialect;
        });
        change.run();
        session.changes.clear();
        session.dialect = dialect;
        if (names.contains("sql_mode")) {
            set(
                    "sql_mode",
                    Literal.string(withSyntaxOf(dialect, session.sqlMode())).sql());
        }
    }

    /** The statement was read before its own sql_mode took effect, and the shards must read it in the same way. */
    private static String withSyntaxOf(Dialect dialect, String sqlMode) {
        Set<String> flags = new TreeSet<>(
                Splitter.on(CharMatcher.anyOf("',")).omitEmptyStrings().splitToList(sqlMode));
        flags.removeAll(Set.of("ANSI", "DB2", "MAXDB", "POSTGRESQL", "MYSQL323", "MYSQL40"));
        Stream.of(Dialect.Mode.values()).forEach(mode -> flags.remove(mode.name()));
        dialect.modes().forEach(mode -> flags.add(mode.name()));
        return String.join(",", flags);
    }

    private void set(String name, @Nullable String constant) {
        ConnectionSettings settings = session.link.settings();
        session.link.setSettings(constant == null ? settings.without(name) : settings.with(name, constant));
    }
}
