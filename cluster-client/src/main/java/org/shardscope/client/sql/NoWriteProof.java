package org.shardscope.client.sql;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.lang.System.Logger.Level;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds out, on a session of its own, whether a query through vtgate is unable to write. Only a stored function could,
 * called by name or by a view. A server opens all the tables that such a function may use before it runs anything, and
 * in a read-only transaction refuses to open one for writing. So asking each for no rows is a test that runs none.
 */
final class NoWriteProof {
    private static final System.Logger LOG = System.getLogger(NoWriteProof.class.getName());
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A shard that hangs must not hold up a query that may not need it. */
    private static final String SELECT = "SELECT /*vt+ QUERY_TIMEOUT_MS=5000 */ ";

    /** Views come with no count of parameters. */
    private static final String VIEWS_AND_FUNCTIONS = SELECT + """
        table_schema, table_name, NULL FROM information_schema.tables
        WHERE table_type = 'VIEW' AND table_name IN (%1$s)
        UNION ALL
        SELECT routine_schema, routine_name, (
            SELECT COUNT(*) FROM information_schema.parameters p
            WHERE p.specific_schema = r.routine_schema AND p.specific_name = r.specific_name
                AND p.routine_type = 'FUNCTION' AND p.ordinal_position > 0)
        FROM information_schema.routines r WHERE routine_type = 'FUNCTION' AND routine_name IN (%1$s)""";

    private final ReadOnlyAwareSession.Opener opener;
    private final StatementJudge judge;
    private volatile @Nullable SqlSession side;
    private volatile boolean closed;

    NoWriteProof(ReadOnlyAwareSession.Opener opener, StatementJudge judge) {
        this.opener = opener;
        this.judge = judge;
    }

    /** False in any doubt. Nothing is remembered, as a function can be replaced at any time. */
    boolean holds(String query, String target) {
        boolean reused = side != null;
        try {
            SqlSession session = side;
            if (session == null) {
                session = opener.open();
                side = session;
            }
            prove(session, query, target);
            return true;
        } catch (SqlFailure | JsonProcessingException e) {
            LOG.log(Level.DEBUG, "A query is not proven unable to write", e);
            disconnect();
            return reused
                    && !closed
                    && e instanceof SqlFailure failure
                    && failure.connectionLost()
                    && holds(query, target);
        } finally {
            // No USE leads back to having no target.
            if (closed || target.isEmpty()) {
                disconnect();
            }
        }
    }

    private void prove(SqlSession session, String query, String target) throws SqlFailure, JsonProcessingException {
        if (!target.isEmpty()) {
            use(session, target);
        }
        // The plan has the keyspaces and names that routing rules and vtgate's own views lead to.
        JsonNode plan = JSON.readTree(
                String.join("", session.query("VEXPLAIN PLAN " + query).column(0)));
        Set<String> names = new TreeSet<>(judge.names(query));
        plan.findValuesAsText("Query").forEach(sent -> names.addAll(judge.names(sent)));
        String listed = names.stream().map(SqlSession::quoteText).collect(joining(", "));
        boolean planned = !plan.path("OperatorType").asText().equals("Send");
        String tabletType = target.contains("@") ? target.substring(target.indexOf('@')) : "";
        Set<String> keyspaces = new TreeSet<>();
        plan.findValues("Keyspace")
                .forEach(keyspace -> keyspaces.add(keyspace.path("Name").asText()));
        for (String keyspace : keyspaces) {
            if (planned) {
                use(session, keyspace + "[-]" + tabletType);
            }
            Set<List<String>> suspects = new LinkedHashSet<>(
                    TextRows.read(session, VIEWS_AND_FUNCTIONS.formatted(listed) + TextRows.NO_LIMIT));
            if (!suspects.isEmpty()) {
                session.execute("START TRANSACTION READ ONLY", 0);
                for (List<String> suspect : suspects) {
                    session.execute(askingForNoRows(suspect), 0);
                }
                session.execute("ROLLBACK", 0);
            }
        }
    }

    private static String askingForNoRows(List<String> suspect) {
        String name = SqlSession.quoteName(suspect.get(0)) + "." + SqlSession.quoteName(suspect.get(1));
        String parameters = suspect.get(2);
        return SELECT
                + (parameters.isEmpty()
                        ? "1 FROM " + name
                        : name + "(" + String.join(", ", Collections.nCopies(Integer.parseInt(parameters), "NULL"))
                                + ")")
                + " LIMIT 0";
    }

    private static void use(SqlSession session, String target) throws SqlFailure {
        session.execute("USE " + SqlSession.quoteName(target), 0);
    }

    private void disconnect() {
        SqlSession open = side;
        side = null;
        if (open != null) {
            open.close();
        }
    }

    void close() {
        closed = true;
        disconnect();
    }
}
