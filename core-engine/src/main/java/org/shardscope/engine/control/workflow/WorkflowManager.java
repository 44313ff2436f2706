package org.shardscope.engine.control.workflow;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.shardscope.client.support.Worker;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.vtctld.VtctldCalls;
import org.shardscope.engine.control.workflow.copy.Collisions;
import org.shardscope.engine.control.workflow.copy.Copyable;
import org.shardscope.engine.control.workflow.copy.Faults;
import org.shardscope.engine.control.workflow.copy.Primaries;
import org.shardscope.engine.control.workflow.copy.PrimaryConnections;
import org.shardscope.engine.control.workflow.copy.RoutedCopy;
import org.shardscope.engine.control.workflow.copy.StoredState;
import org.shardscope.engine.control.workflow.copy.TableClaims;
import org.shardscope.engine.control.workflow.copy.TableCopy;
import org.shardscope.engine.control.workflow.migration.MigrationCalls;
import org.shardscope.engine.control.workflow.migration.MigrationScheduler;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.Service;

/** A cluster's workflows and online schema changes. It takes up those that an earlier run left, and answers their calls. */
public final class WorkflowManager implements Service {
    private static final System.Logger LOG = System.getLogger(WorkflowManager.class.getName());
    private static final String REVERSE = "_reverse";
    private static final Duration TICK = Duration.ofMillis(100);

    /** A workflow as Vitess names it: once writes are switched, the way back is one of its own. */
    record Named(LocalWorkflow workflow, boolean reversed) {
        String keyspace() {
            return workflow.blueprint.to(reversed).keyspace();
        }

        String name() {
            return workflow.blueprint.name() + (reversed ? REVERSE : "");
        }

        /** Whether the writes have left its source. */
        boolean frozen() {
            return reversed != workflow.standing().writesSwitched();
        }
    }

    private final LocalTopology topology;
    private final TableClaims claims = new TableClaims();
    private final Map<String, LocalWorkflow> workflows = new ConcurrentSkipListMap<>();
    private final MigrationScheduler migrations;
    private final Worker ticker;
    private volatile boolean closed;

    public WorkflowManager(LocalTopology topology, VtctldCalls calls) {
        this.topology = topology;
        migrations = new MigrationScheduler(topology, claims);
        WorkflowNote.allIn(topology)
                .forEach(note -> workflows.put(note.blueprint().id(), new LocalWorkflow(topology, note)));
        workflows.values().forEach(this::claim);
        topology.provisioning().beforeDeleting(this::requireUnused);
        topology.gateway().changeSchemasThrough(migrations);
        for (LocalWorkflow workflow : workflows.values()) {
            try {
                if (!workflow.resume()) {
                    remove(workflow);
                }
            } catch (RuntimeException e) {
                LOG.log(Level.WARNING, "cannot resume the workflow " + workflow.blueprint.id(), e);
            }
        }
        migrations.resume();
        ticker = Worker.repeating("workflows", TICK, () -> {
            migrations.schedule();
            workflows.values().forEach(LocalWorkflow::stopIfCopied);
        });
        new WorkflowCalls(topology, this).register(calls);
        new DiffCalls(this).register(calls);
        new LookupCalls(topology, this).register(calls);
        new MigrationCalls(topology, migrations).register(calls);
    }

    static EngineException missing(String keyspace, String name) {
        return new EngineException("The keyspace %s has no workflow '%s'.".formatted(keyspace, name));
    }

    /** Checks a new workflow, makes what it needs, and starts it. */
    synchronized LocalWorkflow create(Function<PrimaryConnections, Blueprint> plan, WorkflowState.Run run) {
        migrations.awaitCleanUps();
        LocalWorkflow workflow;
        try (PrimaryConnections links = new PrimaryConnections(new Primaries(topology))) {
            Blueprint blueprint = plan.apply(links);
            if (!blueprint.name().matches("[A-Za-z0-9_-]{1,100}")
                    || blueprint.name().endsWith(REVERSE)) {
                throw new IllegalArgumentException(
                        "a workflow's name has 1 to 100 letters, digits, _ or -, and does not end in " + REVERSE);
            }
            if (workflows.containsKey(blueprint.id())) {
                throw new EngineException("The workflow " + blueprint.id() + " already exists.");
            }
            StoredState.delete(LocalWorkflow.folderOf(topology, blueprint));
            WorkflowNote note = WorkflowNote.of(blueprint, run);
            workflow = new LocalWorkflow(topology, note);
            try {
                claim(workflow).ifPresent(other -> {
                    throw new EngineException(
                            "Some of these tables are in use by %s. Complete or cancel that first.".formatted(other));
                });
                checkRows(workflow, links);
                topology.change(note::store);
            } catch (RuntimeException e) {
                claims.release(owner(workflow));
                throw e;
            }
        }
        workflows.put(workflow.blueprint.id(), workflow);
        if (closed) {
            throw new EngineException("The cluster is stopping. The workflow begins when it starts again.");
        }
        try {
            workflow.resume();
        } catch (RuntimeException e) {
            throw new EngineException(
                    "The workflow %s was made but could not begin; start it again, or cancel it. %s"
                            .formatted(workflow.blueprint.id(), Faults.describe(e)),
                    e);
        }
        return workflow;
    }

    private static void checkRows(LocalWorkflow workflow, PrimaryConnections links) {
        Blueprint.Side source = workflow.blueprint.source();
        workflow.blueprint.tables().forEach(table -> Copyable.ensureKey(links, source.table(table), source.ids()));
        if (workflow.blueprint.kind() == Blueprint.Kind.LOOKUP) {
            return;
        }
        for (WorkflowProcedure.Lane lane : workflow.procedure.lanes()) {
            for (TableCopy table : workflow.procedure.copies(links, lane)) {
                Copyable.separateHiddenKeys(links, table.source(), table.sourceShards());
                Collisions.refuse((RoutedCopy) table, links);
            }
        }
    }

    /** Takes the tables that the workflow needs now, or returns who has one of them. */
    Optional<String> claim(LocalWorkflow workflow) {
        return claims.take(owner(workflow), workflow.procedure.claims());
    }

    private static String owner(LocalWorkflow workflow) {
        return "the workflow " + workflow.blueprint.id();
    }

    void end(LocalWorkflow workflow, EndOptions how) {
        workflow.end(how);
        remove(workflow);
    }

    private void remove(LocalWorkflow workflow) {
        claims.release(owner(workflow));
        workflows.remove(workflow.blueprint.id());
    }

    List<Named> in(String keyspace) {
        return workflows.values().stream()
                .flatMap(workflow -> Stream.of(new Named(workflow, false), new Named(workflow, true)))
                .filter(named -> named.keyspace().equals(keyspace) && !(named.reversed() && named.frozen()))
                .toList();
    }

    Named find(String keyspace, String name) {
        return in(keyspace).stream()
                .filter(named -> named.name().equals(name))
                .findFirst()
                .orElseThrow(() -> missing(keyspace, name));
    }

    private void requireUnused(ShardId shard) {
        for (LocalWorkflow workflow : workflows.values()) {
            boolean uses = workflow.blueprint.source().ids().contains(shard)
                    || workflow.blueprint.target().ids().contains(shard);
            if (uses
                    && workflow.standing().phase() != WorkflowState.Phase.ENDING
                    && !workflow.procedure.claims().isEmpty()) {
                throw new EngineException(
                        "Shard %s is in use by %s. Complete or cancel that first.".formatted(shard, owner(workflow)));
            }
        }
        migrations.requireUnused(shard);
    }

    @Override
    public void close() {
        closed = true;
        ticker.close();
        migrations.close();
        workflows.values().forEach(LocalWorkflow::close);
    }
}
