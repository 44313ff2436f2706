package org.shardscope.app.workbench.session;

import java.time.Duration;
import java.util.List;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.ClusterHttp;
import org.shardscope.client.plan.LiveQuery;
import org.shardscope.client.plan.QueryActivity;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.topology.Tablet;

/** Stops a statement of our own on the tablets, for a vtgate that refuses KILL. */
final class TaggedQueries {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    /** A query that has only just begun may also be about to end, and its pooled connection to pass to someone else. */
    private static final Duration SETTLED = Duration.ofMillis(300);

    private TaggedQueries() {}

    /** Fails only if no tablet could be asked, or one refused. */
    static void terminate(ClusterConnection connection, String tag) throws ClusterException {
        FanOut<Tablet, Boolean> visits = FanOut.ask(
                connection.topology().current().tablets(),
                tablet -> visit(connection.client().http(), tablet, tag));
        for (Throwable failure : visits.failures().values()) {
            throw new ClusterException(Words.reason(failure), failure);
        }
        if (!visits.answers().containsValue(true)) {
            throw new ClusterException("vtgate took no KILL, and no tablet's list of live queries can be read.");
        }
    }

    private static boolean visit(ClusterHttp http, Tablet tablet, String tag)
            throws ClusterException, InterruptedException {
        List<LiveQuery> queries;
        try {
            queries = new QueryActivity(http).runningOn("", tablet);
        } catch (ClusterException _) {
            return false;
        }
        for (LiveQuery query : queries) {
            // At the end, since someone who is looking for this query has the tag in theirs too.
            if (query.sql().endsWith("/* " + tag + " */") && query.running().compareTo(SETTLED) >= 0) {
                int status =
                        http.stopOwnQuery(tablet, query.connectionId(), TIMEOUT).status();
                if (status != 200) {
                    throw new ClusterException(
                            "vtgate took no KILL, and tablet %s answered HTTP %d when asked to stop it."
                                    .formatted(tablet.alias(), status));
                }
            }
        }
        return true;
    }
}
