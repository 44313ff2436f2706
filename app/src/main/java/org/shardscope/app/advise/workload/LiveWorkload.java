package org.shardscope.app.advise.workload;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.QueryActivity;
import org.shardscope.client.plan.QueryStatistic;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.DigestText;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.value.SqlError;

/** The statements that a running server or cluster has counted for one database. */
public final class LiveWorkload {
    /** Begins a sample whose INSERT rows have lost their width. */
    public static final String FROM_DIGEST = "/* digest */ ";

    private LiveWorkload() {}

    /**
     * A plain server's performance_schema digests. Behind a gateway those would show each shard's queries and not the
     * application's, so a cluster gives its gateway's plan statistics.
     */
    public static Workload read(ClusterClient client, String database) throws ClusterException, InterruptedException {
        WorkloadTally tally = new WorkloadTally(Dialect.DEFAULT);
        if (client.capabilities().sharded()) {
            for (QueryStatistic query : new QueryActivity(client.http()).recent()) {
                if (query.tables().stream().anyMatch(table -> table.startsWith(database + "."))) {
                    tally.add(Placeholders.unnamed(query.sql()), 0, query.executions(), query::sql);
                }
            }
            return tally.finish("gateway's plan statistics");
        }
        try (SqlSession session = client.openSession(database)) {
            if (!session.query("SELECT @@performance_schema").column(0).contains("1")) {
                throw new ClusterException("The server runs with performance_schema off, so it has no digests.");
            }
            ServerIdentity server = ServerIdentity.of(session);
            Dialect dialect = Dialect.ofVersion(server.version());
            SqlResult.Rows digests = session.query("SELECT COUNT_STAR, DIGEST_TEXT, "
                    + (dialect.isMariaDb() || server.isMySqlBefore(8, 0, 3) ? "NULL" : "QUERY_SAMPLE_TEXT")
                    + " FROM performance_schema.events_statements_summary_by_digest"
                    + " WHERE COUNT_STAR > 0 AND (SCHEMA_NAME = DATABASE() OR DIGEST IS NULL)");
            for (List<@Nullable String> row : digests.rows()) {
                long executions = Long.parseLong(Objects.requireNonNull(row.get(0)));
                String digest = row.get(1);
                if (digest == null) {
                    tally.addUnlisted(executions);
                } else {
                    tally.add(digest, 0, executions, () -> sample(digest, row.get(2), dialect));
                }
            }
        }
        return tally.finish("performance_schema digests");
    }

    /** A server cuts a long sample short, and what is left may even parse. */
    private static String sample(String digest, @Nullable String real, Dialect dialect) {
        if (real != null && !real.endsWith("...") && parses(real, dialect)) {
            return real;
        }
        return toSql(digest);
    }

    static String toSql(String digest) {
        return FROM_DIGEST + DigestText.toSql(digest);
    }

    private static boolean parses(String sql, Dialect dialect) {
        try {
            var _ = Parser.parse(sql, dialect);
            return true;
        } catch (SqlError cutShort) {
            return false;
        }
    }
}
