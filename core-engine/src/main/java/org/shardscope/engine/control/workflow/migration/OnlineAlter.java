package org.shardscope.engine.control.workflow.migration;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.FanOut;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.workflow.copy.CopyFlow;
import org.shardscope.engine.control.workflow.copy.CopyRoute;
import org.shardscope.engine.control.workflow.copy.Copyable;
import org.shardscope.engine.control.workflow.copy.CutOver;
import org.shardscope.engine.control.workflow.copy.Faults;
import org.shardscope.engine.control.workflow.copy.FlowStatus;
import org.shardscope.engine.control.workflow.copy.Primaries;
import org.shardscope.engine.control.workflow.copy.PrimaryConnections;
import org.shardscope.engine.control.workflow.copy.TableShape;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.value.SqlError;

/** One ALTER TABLE on all of a keyspace's shards: a flow into a shadow on each, then one cut-over for them all. */
final class OnlineAlter {
    /** Once a shard has swapped, clients stay held for this long while another shard gets a new primary. */
    private static final Duration SWAP_PATIENCE = Duration.ofSeconds(15);

    private static final Duration PAUSE = Duration.ofMillis(50);

    private final LocalTopology topology;
    private final Primaries primaries;
    private final MigrationStatement change;
    private final Map<Shadow, CopyFlow> flows = new LinkedHashMap<>();
    private final Set<Shadow> swapped = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean closed = new AtomicBoolean();

    OnlineAlter(LocalTopology topology, MigrationRecord migration, MigrationStatement change, Path folder) {
        this.topology = topology;
        this.change = change;
        primaries = new Primaries(topology);
        for (ShardId shard : topology.catalog().keyspace(migration.keyspace()).shards()) {
            Shadow shadow = new Shadow(shard, change);
            CopyRoute route = new CopyRoute(
                    "migration " + migration.uuid(),
                    "online-ddl:" + migration.uuid() + ":vreplication",
                    List.of(shard),
                    links -> List.of(new ShadowCopy(shadow, links)),
                    links -> {
                        if (!TableShape.read(links.to(shard), shadow.name()).isEmpty(links.to(shard))) {
                            shadow.create(links);
                        }
                    });
            flows.put(shadow, new CopyFlow(primaries, route, folder.resolve("shard_" + shard.name() + ".json")));
        }
    }

    /** Starts copying, or goes on with it. */
    void start(boolean mayHaveSwapped) {
        try (PrimaryConnections links = new PrimaryConnections(primaries)) {
            flows.keySet().stream()
                    .filter(shadow -> mayHaveSwapped && shadow.isSwappedIn(links))
                    .forEach(swapped::add);
            List<Shadow> fresh = waiting().stream()
                    .filter(shadow -> flowOf(shadow).status().progress() == null)
                    .toList();
            if (!fresh.isEmpty()) {
                refuseForeignKeys();
                Copyable.check(
                        links, change.table(), fresh.stream().map(Shadow::shard).toList());
                Copyable.ensureKey(
                        links, change.table(), fresh.stream().map(Shadow::shard).toList());
                FanOut.each(fresh, shadow -> shadow.create(links));
            }
        }
        waiting().forEach(this::startFlow);
    }

    private void startFlow(Shadow shadow) {
        synchronized (closed) {
            if (!closed.get()) {
                flowOf(shadow).start();
            }
        }
    }

    /** A renamed table takes its children's keys with it, and a shadow's own would act on stale rows. */
    private void refuseForeignKeys() {
        String name = change.table().name();
        for (TableSchema table : requireNonNull(
                        topology.catalog().keyspace(keyspace()).schema())
                .tables()
                .values()) {
            for (ForeignKey key : table.foreignKeys()) {
                if (table.name().equals(name) || key.parentTable().equals(name)) {
                    throw change.refusal("would break the foreign key " + key.name());
                }
            }
        }
    }

    Map<String, FlowStatus> statuses() {
        return flows.entrySet().stream()
                .collect(Collectors.toMap(
                        entry -> entry.getKey().shard().name(),
                        entry -> entry.getValue().status()));
    }

    boolean hasSwapped() {
        return !swapped.isEmpty();
    }

    /**
     * Whether every shard has copied its rows and is close behind.
     *
     * @throws SqlError if one has failed
     */
    boolean isReady(Duration maxLag) {
        List<FlowStatus> statuses = new ArrayList<>();
        for (Shadow shadow : waiting()) {
            FlowStatus status = flowOf(shadow).status();
            if (status.state() == FlowStatus.State.ERROR) {
                throw SqlError.general("%s (on shard %s)"
                        .formatted(status.message(), shadow.shard().name()));
            }
            statuses.add(status);
        }
        return statuses.stream().allMatch(status -> status.isCloseBehind(maxLag));
    }

    /** @param beforeSwaps runs while clients are held, and may still call the whole thing off by throwing */
    void cutOver(CutOver.Patience patience, Runnable beforeSwaps) {
        List<CopyFlow> open = waiting().stream().map(this::flowOf).toList();
        FanOut.each(open, flow -> flow.verifyAndCatchUp(CutOver.CATCH_UP_LIMIT));
        new CutOver(topology, List.of(keyspace()), open).run(patience, () -> {
            if (swapped.isEmpty()) {
                change.checkKeys(topology.gateway());
            }
            beforeSwaps.run();
            try {
                FanOut.each(waiting(), this::swap);
            } finally {
                topology.gateway().reloadSchema(keyspace());
            }
        });
    }

    private void swap(Shadow shadow) {
        Deadline deadline = Deadline.after(SWAP_PATIENCE);
        for (boolean again = false; !swapped.contains(shadow); again = true) {
            try (PrimaryConnections links = new PrimaryConnections(primaries)) {
                if (!again || !shadow.isSwappedIn(links)) {
                    if (again) {
                        startFlow(shadow);
                        flowOf(shadow).catchUp(SWAP_PATIENCE);
                    }
                    flowOf(shadow).stop();
                    shadow.carryCounter(links);
                    shadow.swapIn(links);
                }
                swapped.add(shadow);
            } catch (SqlError e) {
                if (!Faults.passes(e) || !deadline.pause(PAUSE)) {
                    throw e;
                }
            }
        }
    }

    /** Removes all that the migration made but the table in service. After a partial cut-over the old tables stay, and mark its shards. */
    void cleanUp(boolean withRetired) {
        flows.values().forEach(CopyFlow::forget);
        try (PrimaryConnections links = new PrimaryConnections(primaries)) {
            flows.keySet().forEach(shadow -> shadow.drop(links, withRetired));
        }
    }

    /** Stops the flows for good. Any thread may call it. */
    void close() {
        synchronized (closed) {
            closed.set(true);
        }
        flows.values().forEach(CopyFlow::stop);
    }

    private List<Shadow> waiting() {
        return flows.keySet().stream()
                .filter(shadow -> !swapped.contains(shadow))
                .toList();
    }

    private CopyFlow flowOf(Shadow shadow) {
        return requireNonNull(flows.get(shadow));
    }

    private String keyspace() {
        return requireNonNull(change.table().schema());
    }
}
