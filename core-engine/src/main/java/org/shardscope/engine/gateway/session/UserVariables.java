package org.shardscope.engine.gateway.session;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.shardscope.engine.gateway.session.charset.ServerProfile;
import org.shardscope.engine.gateway.session.charset.ValuesAsSql;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** A session's user variables, which each of its connections is given as constants. */
final class UserVariables {
    /** A connection may need them all in one statement. */
    private static final int MAX_TOTAL_LENGTH = 16 << 20;

    private UserVariables() {}

    static String sqlName(String name) {
        return "@`" + name.toLowerCase(Locale.ROOT).replace("`", "``") + "`";
    }

    /** The constants for the variables' values on a connection, by name. */
    static Map<String, String> read(
            Collection<String> names, Function<String, Reply> connection, ServerProfile server) {
        if (names.isEmpty()) {
            return Map.of();
        }
        String select =
                names.stream().map(UserVariables::sqlName).collect(Collectors.joining(", ", "SELECT ", " LIMIT 1"));
        RowStream result = (RowStream) connection.apply(select);
        return constants(List.copyOf(names), result.toList().getFirst(), result.columns(), server);
    }

    static Map<String, String> constants(
            List<String> names, Row row, List<ColumnDefinition> columns, ServerProfile server) {
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            values.put(
                    names.get(i),
                    ValuesAsSql.forUserVariable(row, i, columns.get(i).type(), server));
        }
        return values;
    }

    static void assign(Map<String, String> constants, SessionState session) {
        ConnectionSettings settings = session.link.settings();
        for (Map.Entry<String, String> entry : constants.entrySet()) {
            String name = sqlName(entry.getKey());
            settings = entry.getValue().equals("NULL") ? settings.without(name) : settings.with(name, entry.getValue());
        }
        if (settings.variables().values().stream().mapToLong(String::length).sum() > MAX_TOTAL_LENGTH) {
            throw SqlError.unsupported("more than 8 MB of user variables in one session");
        }
        session.link.setSettings(settings);
    }
}
