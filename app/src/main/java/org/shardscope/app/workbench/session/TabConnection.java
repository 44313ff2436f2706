package org.shardscope.app.workbench.session;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;

/** One open connection, with what the Workbench has set on it. It hides how vtgate differs from a server. */
final class TabConnection {
    private final SqlSession session;
    private final boolean vitess;
    private Dialect dialect;
    private boolean pristine = true;
    private String workload = "";
    private String workloadForWrites = "oltp";

    private TabConnection(SqlSession session) throws SqlFailure {
        this.session = session;
        ServerIdentity server = ServerIdentity.of(session);
        vitess = server.vtgate();
        dialect = ParsedSql.dialectOf(server);
        readSqlMode();
    }

    static TabConnection open(ClusterClient client, String target) throws SqlFailure {
        SqlSession session = client.openSession("");
        try {
            if (!target.isEmpty()) {
                session.execute("USE " + SqlSession.quoteName(target), 0);
            }
            return new TabConnection(session);
        } catch (SqlFailure e) {
            session.close();
            throw e;
        }
    }

    /** vtgate parses the same way under every sql_mode. */
    private void readSqlMode() throws SqlFailure {
        if (!vitess) {
            dialect = dialect.withSqlMode(value("SELECT @@sql_mode"));
        }
    }

    SqlSession session() {
        return session;
    }

    Dialect dialect() {
        return dialect;
    }

    boolean isVitess() {
        return vitess;
    }

    /** Whether a new connection on the same target would be just as good: nothing has been set, locked or begun. */
    boolean pristine() {
        return pristine && !session.inTransaction();
    }

    /** Where the server says that the session is, after a statement that should have put it on {@code expected}. */
    String target(String expected, boolean sharded) throws SqlFailure {
        String actual;
        try {
            actual = value("SELECT DATABASE()");
        } catch (SqlFailure e) {
            if (e.connectionLost()) {
                throw e;
            }
            return expected; // A gateway takes a target whose tablets are down.
        }
        TargetParts parts = TargetParts.parse(expected, sharded);
        if (vitess) {
            return actual; // It has the shard and the type of tablet too.
        }
        return parts.keyspace().equals(actual) ? expected : parts.in(actual).toString();
    }

    /** Notes what a statement that succeeded has left on the session. */
    void ran(ParsedSql statement) throws SqlFailure {
        pristine &= statement.isAny(List.of(
                        Query.class,
                        Statement.Show.class,
                        Statement.Describe.class,
                        Statement.Use.class,
                        Statement.Explain.class,
                        Statement.Vexplain.class))
                && Stream.of(":=", "into", "get_lock").noneMatch(statement::has);
        String setting = statement.key(0).equals("set") ? statement.sql().toLowerCase(Locale.ROOT) : "";
        if (setting.contains("sql_mode")) {
            readSqlMode();
        }
        if (vitess && setting.contains("workload")) {
            workload = value("SELECT @@workload").toLowerCase(Locale.ROOT);
            workloadForWrites = workload.equals("dba") ? workload : "oltp";
        }
    }

    /**
     * OLTP refuses more than 10,000 rows from a shard. OLAP refuses writes to a targeted shard and reports transactions
     * a statement late. So each gets the statements that it is right for.
     */
    void chooseWorkload(ParsedSql statement, boolean streamed) throws SqlFailure {
        boolean read = streamed || statement.isAny(List.of(Query.class, Statement.Show.class));
        String wanted = read ? "olap" : workloadForWrites;
        if (vitess
                && !wanted.equals(workload)
                && !(read && statement.asksAboutPreviousStatement() && !statement.has("from"))) {
            session.execute("SET workload = '" + wanted + "'", 0);
            workload = wanted;
        }
    }

    String value(String sql) throws SqlFailure {
        return session.query(sql).column(0).stream().findFirst().orElse("");
    }
}
