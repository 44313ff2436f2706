package org.shardscope.app.monitor.changes;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.schema.Migration;
import org.shardscope.client.admin.workflow.Flow;
import org.shardscope.client.admin.workflow.Traffic;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.admin.workflow.Workflows;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Topology;

/** Notices workflows that switch traffic or fail, and migrations that fail. */
final class JobWatch {
    private static final Traffic UNSWITCHED = new Traffic(Traffic.Share.NONE, Traffic.Share.NONE, Traffic.Share.NONE);

    private final ClusterClient client;
    private final Admin admin;
    private final ChangeLog log;
    private final Map<String, Traffic> traffic = new HashMap<>();
    private final Set<String> failing = new HashSet<>();
    private final Map<String, Set<String>> failedMigrations = new HashMap<>();
    private boolean allListed;

    JobWatch(ClusterClient client, ChangeLog log) {
        this.client = client;
        admin = new Admin(client);
        this.log = log;
    }

    void look(Topology topology) {
        FanOut.ask(topology.keyspaces(), admin.migrations()::of).answers().forEach(this::follow);
        Workflows.Listing listing;
        try {
            listing = admin.workflows().list(topology);
        } catch (ClusterException _) {
            return;
        }
        listing.workflows().forEach(this::followState);
        listing.workflows().stream()
                .filter(workflow -> workflow.traffic().known())
                .forEach(this::followTraffic);
        allListed = listing.problems().isEmpty();
        if (allListed) {
            Set<String> present = listing.workflows().stream().map(Workflow::id).collect(Collectors.toSet());
            traffic.keySet().retainAll(present);
            failing.retainAll(present);
        }
    }

    /** With only vtgate, which lists migrations but not workflows. */
    void lookThroughGateway(Topology topology) {
        try (SqlSession session = client.openSession("")) {
            for (Keyspace keyspace : topology.keyspaces()) {
                String sql = "SHOW VITESS_MIGRATIONS FROM " + SqlSession.quoteName(keyspace.name()) + " LIKE 'failed'";
                try {
                    client.ownStatements().note(keyspace.name(), sql);
                    followFailures(keyspace, failures(session.query(sql)));
                } catch (SqlFailure _) {
                    // It is compared at a later look.
                }
            }
        } catch (SqlFailure _) {
            // The sampler tells of a vtgate that is down.
        }
    }

    private record Failure(String table, String note) {}

    private static Map<String, Failure> failures(SqlResult.Rows rows) {
        List<String> names = rows.columns().stream().map(ResultColumn::name).toList();
        Map<String, Failure> failed = new HashMap<>();
        for (List<@Nullable String> row : rows.rows()) {
            Function<String, String> cell =
                    name -> names.contains(name) ? Objects.toString(row.get(names.indexOf(name)), "") : "";
            failed.putIfAbsent(
                    cell.apply("migration_uuid"), new Failure(cell.apply("mysql_table"), cell.apply("message")));
        }
        return failed;
    }

    private void follow(Keyspace keyspace, List<Migration> migrations) {
        followFailures(
                keyspace,
                migrations.stream()
                        .filter(migration -> migration.state() == Migration.State.FAILED)
                        .collect(Collectors.toMap(
                                Migration::uuid,
                                migration -> new Failure(
                                        migration.table(),
                                        migration.counted().stream()
                                                .filter(run -> run.state() == Migration.State.FAILED)
                                                .map(Migration.ShardRun::note)
                                                .findFirst()
                                                .orElse("")),
                                (first, _) -> first)));
    }

    /** One that had failed before the watch began is history, since a failed migration stays in the list. */
    private void followFailures(Keyspace keyspace, Map<String, Failure> failed) {
        Set<String> before = failedMigrations.put(keyspace.name(), Set.copyOf(failed.keySet()));
        failed.forEach((uuid, failure) -> {
            if (before != null && !before.contains(uuid)) {
                log.alert(
                        keyspace.name(),
                        "The migration of %s.%s has failed".formatted(keyspace.name(), failure.table()),
                        failure.note());
            }
        });
    }

    private void followState(Workflow workflow) {
        String keyspace = workflow.target().keyspace();
        Flow flow = workflow.active();
        if (flow.state() == Flow.State.ERROR && failing.add(workflow.id())) {
            log.alert(
                    keyspace,
                    "The workflow %s.%s has failed".formatted(flow.keyspace(), flow.name()),
                    flow.feeds().stream()
                            .filter(feed -> feed.state() == Flow.State.ERROR)
                            .map(Flow.Feed::message)
                            .findFirst()
                            .orElse(""));
        } else if ((flow.state() == Flow.State.COPYING || flow.state() == Flow.State.FOLLOWING)
                && failing.remove(workflow.id())) {
            log.event(
                    keyspace,
                    Event.Kind.ALERT,
                    "The workflow %s.%s runs again.".formatted(flow.keyspace(), flow.name()));
        }
    }

    private void followTraffic(Workflow workflow) {
        Traffic now = workflow.traffic();
        Traffic before = Objects.requireNonNullElse(traffic.put(workflow.id(), now), allListed ? UNSWITCHED : now);
        tell(workflow, "Reads", before.reads(), now.reads());
        if (workflow.kind() != Workflow.Kind.RESHARD) {
            tell(workflow, "Writes", before.writes(), now.writes());
        }
    }

    private void tell(Workflow workflow, String what, Traffic.Share before, Traffic.Share now) {
        if (before != now) {
            Workflow.Side side = now == Traffic.Share.NONE ? workflow.source() : workflow.target();
            log.event(
                    workflow.target().keyspace(),
                    Event.Kind.TRAFFIC,
                    "%s of the workflow %s were %s to %s."
                            .formatted(
                                    what,
                                    workflow.id(),
                                    now == Traffic.Share.NONE
                                            ? "switched back"
                                            : now == Traffic.Share.SOME ? "partly switched" : "switched",
                                    workflow.kind() == Workflow.Kind.RESHARD
                                            ? Words.list(side.shards())
                                            : side.keyspace()));
        }
    }
}
