package org.shardscope.app.incidents;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.shardscope.app.actions.Action;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.activity.ServerRoute;
import org.shardscope.client.admin.activity.ServerSession;
import org.shardscope.client.admin.activity.WatchedServer;

/** Ends a blocker's connection, or any that has a transaction open. */
public final class SessionKill {
    private final ClusterClient client;
    private final Optional<ServerRoute> route;
    private final SeenSession seen;

    SessionKill(ClusterClient client, Optional<ServerRoute> route, SeenSession seen) {
        this.client = client;
        this.route = route;
        this.seen = seen;
    }

    /** Why it cannot be done at all, as a sentence. Whether the connection is read-only is the action's to say. */
    public Optional<String> whyNot() {
        ServerSession session = seen.session();
        if (route.isEmpty()) {
            return Optional.of(seen.server().name() + " is no longer watched.");
        }
        if (session.connection() == ServerSession.DETACHED) {
            return Optional.of("It is a prepared transaction with no connection. Commit or roll it back by its XA id.");
        }
        if (session.isReplication()) {
            return Optional.of("It is a thread of replication. Stop replication instead.");
        }
        try (WatchedServer server = new WatchedServer(client, route.get())) {
            return server.whyNoKill();
        }
    }

    /** To be proposed, confirmed and audited as any other. */
    public Action action() {
        ServerSession session = seen.session();
        ServerSession.OpenTransaction open = session.transaction();
        String loss = open == null
                ? "Its locks are released."
                : "Its transaction, open for %s with %s changed, is rolled back."
                        .formatted(
                                Words.span(Duration.ofSeconds(open.seconds())), Words.count(open.rowsChanged(), "row"));
        boolean onVitess = client.capabilities().hasVitessLimits();
        return new Action(
                        "Kill " + seen.name(),
                        "The connection of %s from %s is closed, and its client gets an error. %s"
                                .formatted(session.user(), session.client(), loss),
                        "Kill",
                        _ -> run())
                .withWarnings(
                        onVitess && open != null
                                ? List.of(
                                        "Only this shard's part is rolled back. If its client goes on to commit, its changes on other shards may be kept.")
                                : List.of())
                .withDetails(seen.statement().map(WatchedStatement::text).orElse(""));
    }

    private String run() throws ClusterException, InterruptedException {
        Optional<String> refusal = whyNot();
        if (refusal.isPresent()) {
            throw new ClusterException(refusal.get());
        }
        try (WatchedServer server = new WatchedServer(client, route.orElseThrow())) {
            if (!server.kill(seen.session())) {
                throw new ClusterException(
                        "Nothing was killed: that transaction or lock has ended, and the connection may now serve another client.");
            }
        }
        return "The connection was closed.";
    }
}
