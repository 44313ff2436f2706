package org.shardscope.engine.gateway.session;

import com.google.common.base.Splitter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.PayloadWriter;

/**
 * The changes to a session that its client has yet to be told of. Drivers rely on these reports to know the character set
 * in which to write, the database and the isolation level.
 */
final class SessionChanges {
    private static final int SYSTEM_VARIABLE = 0;
    private static final int SCHEMA = 1;
    private static final Literal TRACKED_BY_DEFAULT =
            Literal.string("autocommit,character_set_client,character_set_connection,character_set_results,time_zone");

    private final Map<String, Literal> settings;
    private final Map<String, String> variables = new LinkedHashMap<>();
    private @Nullable String schema;

    /** {@code settings} has the session_track variables that the client has set. */
    SessionChanges(Map<String, Literal> settings) {
        this.settings = settings;
    }

    void variable(String name, String value) {
        List<String> tracked = Splitter.on(',')
                .trimResults()
                .splitToList(settings.getOrDefault("session_track_system_variables", TRACKED_BY_DEFAULT)
                        .value());
        if (tracked.contains(name) || tracked.contains("*")) {
            variables.put(name, value);
        }
    }

    void schema(@Nullable String name) {
        if (settings.getOrDefault("session_track_schema", Literal.TRUE).value().equals("1")) {
            schema = name;
        }
    }

    /** The changes as an OK packet lists them, which are then forgotten. */
    byte[] take() {
        if (variables.isEmpty() && schema == null) {
            return new byte[0];
        }
        PayloadWriter out = new PayloadWriter();
        variables.forEach((name, value) -> write(out, SYSTEM_VARIABLE, name, value));
        if (schema != null) {
            write(out, SCHEMA, schema);
        }
        clear();
        return out.toByteArray();
    }

    void clear() {
        variables.clear();
        schema = null;
    }

    private static void write(PayloadWriter out, int kind, String... texts) {
        PayloadWriter entry = new PayloadWriter();
        Stream.of(texts).map(SqlText::encode).forEach(entry::lengthEncodedBytes);
        out.int1(kind).lengthEncodedBytes(entry.toByteArray());
    }
}
