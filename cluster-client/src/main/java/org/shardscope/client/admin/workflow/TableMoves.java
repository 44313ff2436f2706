package org.shardscope.client.admin.workflow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.VtctldException;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.admin.routing.RoutingRuleAdmin;
import org.shardscope.client.admin.routing.TableRoutes;
import org.shardscope.client.admin.schema.Schemas;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import vschema.Vschema;
import vtctldata.Vtctldata.ExecuteFetchAsDBARequest;
import vtctldata.Vtctldata.GetWorkflowsRequest;

/**
 * What goes with a table move and Vitess leaves to its user: VSchema entries and sequences. A table that two VSchemas
 * list has an ambiguous name, so routing rules come before the target's entries, and go after them.
 */
public final class TableMoves {
    private final ClusterClient client;
    private final VSchemas vschemas;
    private final RoutingRuleAdmin routing;
    private final SequenceTables sequences;

    @FunctionalInterface
    interface Call {
        void run() throws ClusterException;
    }

    /** What cancelling a move removes from the target's VSchema, and the sequences that it drops. */
    public record Retreat(Map<String, Vschema.Table> entries, List<RoutedName> sequences) {}

    public TableMoves(ClusterClient client) {
        this.client = client;
        vschemas = new VSchemas(client);
        routing = new RoutingRuleAdmin(client);
        sequences = new SequenceTables(client);
    }

    /** The rules that a move writes for a table. */
    public static List<String> rulesOf(String table, String source, String target) {
        return Stream.of("", source, target)
                .flatMap(keyspace -> new RoutedName(keyspace, table).rules().stream())
                .toList();
    }

    private static List<String> rulesOf(List<String> tables, String source, String target) {
        return tables.stream()
                .flatMap(table -> rulesOf(table, source, target).stream())
                .toList();
    }

    /** Lays the groundwork and makes the call. If either fails, all that was done is undone. */
    void create(NewWorkflow.MoveTables move, Call create) throws ClusterException {
        if (exists(move)) {
            throw new ClusterException("There is a workflow " + move.id() + " already.");
        }
        Groundwork groundwork = move.groundwork();
        List<String> rules = rulesOf(move.tables(), move.sourceKeyspace(), move.keyspace());
        TableRoutes rulesBefore = routing.routes();
        Map<Shard, List<String>> tablesBefore = tablesOnTarget(move);
        Deque<Call> undo = new ArrayDeque<>();
        try {
            for (Groundwork.NewSequence sequence : groundwork.sequences()) {
                sequences.createTable(sequence.name());
                undo.push(() -> sequences.drop(sequence.name()));
                sequences.initialise(sequence);
            }
            undo.push(() -> routing.set(rules, rulesBefore));
            routing.replace(rules, rulesBefore, pins(move));
            if (!groundwork.after().equals(groundwork.before())) {
                undo.push(() -> restoreEntries(move));
                vschemas.replace(move.keyspace(), groundwork.before(), groundwork.after());
            }
            undo.push(() -> dropNewTables(move, tablesBefore));
            create.run();
        } catch (ClusterException failure) {
            // With no answer the call may still be under way. What was done so far breaks no query.
            throw failure instanceof VtctldException call && call.outcomeUnknown()
                    ? failure
                    : undone(move, undo, failure);
        }
    }

    private static TableRoutes pins(NewWorkflow.MoveTables move) {
        TableRoutes pins = TableRoutes.NONE;
        for (String table : move.tables()) {
            pins = pins.with(TableRoutes.leading(
                    rulesOf(table, move.sourceKeyspace(), move.keyspace()),
                    new RoutedName(move.sourceKeyspace(), table)));
        }
        // Vitess 19 writes none for the source's own name, and needs none.
        List<String> needed = new ArrayList<>(pins.rules().keySet());
        move.tables().forEach(table -> needed.remove(new RoutedName(move.sourceKeyspace(), table).toString()));
        return pins.only(needed);
    }

    private ClusterException undone(NewWorkflow.MoveTables move, Deque<Call> undo, ClusterException failure) {
        String outcome = "Nothing that was prepared for it is left.";
        try {
            TableRoutes pins = pins(move);
            if (!undo.isEmpty() && !routing.routes().only(pins.rules().keySet()).equals(pins) && hasEntries(move)) {
                // Vitess removes the rules when it gives up.
                routing.set(pins.rules().keySet(), pins);
            }
            if (exists(move)) {
                outcome = "The workflow is listed all the same. Cancel it to take back what was prepared.";
            } else {
                for (Call step : undo) {
                    step.run();
                }
            }
        } catch (ClusterException e) {
            outcome =
                    "What was prepared for it could not all be taken back, so look at the routing rules and at the VSchema of %s. %s"
                            .formatted(move.keyspace(), e.getMessage());
        }
        return new ClusterException(failure.getMessage() + "\n" + outcome, failure);
    }

    private boolean hasEntries(NewWorkflow.MoveTables move) throws ClusterException {
        return move.tables().stream().anyMatch(vschemas.get(move.keyspace())::containsTables);
    }

    private boolean exists(NewWorkflow workflow) throws ClusterException {
        var request = GetWorkflowsRequest.newBuilder()
                .setKeyspace(workflow.keyspace())
                .build();
        return client.vtctld().call(stub -> stub.getWorkflows(request)).getWorkflowsList().stream()
                .anyMatch(found -> found.getName().equals(workflow.name()));
    }

    private Keyspace keyspace(String name) throws ClusterException {
        return client.topology().requireKeyspace(name);
    }

    private Map<Shard, List<String>> tablesOnTarget(NewWorkflow.MoveTables move) throws ClusterException {
        return tablesOn(keyspace(move.keyspace()).servingShards(), move.tables());
    }

    /** Which of these tables each shard has. */
    public Map<Shard, List<String>> tablesOn(Collection<Shard> shards, List<String> tables) throws ClusterException {
        Map<Shard, List<String>> found = new HashMap<>();
        for (Shard shard : shards) {
            found.put(
                    shard,
                    new Schemas(client)
                            .tables(shard).stream()
                                    .map(table -> table.name())
                                    .filter(tables::contains)
                                    .toList());
        }
        return found;
    }

    /** Goes to each primary itself, as no routing rule may turn a DROP towards the source. */
    private void dropNewTables(NewWorkflow.MoveTables move, Map<Shard, List<String>> before) throws ClusterException {
        for (var now : tablesOn(before.keySet(), move.tables()).entrySet()) {
            for (String table : now.getValue()) {
                if (!before.getOrDefault(now.getKey(), move.tables()).contains(table)) {
                    var request = ExecuteFetchAsDBARequest.newBuilder()
                            .setTabletAlias(Wire.alias(
                                    now.getKey().primary().orElseThrow().alias()))
                            .setQuery("DROP TABLE IF EXISTS " + SqlSession.quoteName(table))
                            .setReloadSchema(true)
                            .build();
                    client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.executeFetchAsDBA(request));
                }
            }
        }
    }

    /** Leaves alone an entry that is not as this move wrote it. */
    private void restoreEntries(NewWorkflow.MoveTables move) throws ClusterException {
        Groundwork groundwork = move.groundwork();
        Vschema.Keyspace current = vschemas.get(move.keyspace());
        Vschema.Keyspace.Builder restored = current.toBuilder();
        for (String table : move.tables()) {
            Vschema.Table written = groundwork.after().getTablesMap().get(table);
            if (written != null && written.equals(current.getTablesMap().get(table))) {
                restored.removeTables(table);
                Optional.ofNullable(groundwork.before().getTablesMap().get(table))
                        .ifPresent(entry -> restored.putTables(table, entry));
            }
        }
        save(move.keyspace(), move.name(), current, restored);
    }

    /** Also removes the vindexes that the workflow added, once no table uses them. */
    private void save(String keyspace, String workflow, Vschema.Keyspace current, Vschema.Keyspace.Builder edited)
            throws ClusterException {
        Set<String> used = new HashSet<>();
        edited.getTablesMap()
                .values()
                .forEach(table -> table.getColumnVindexesList().forEach(vindex -> used.add(vindex.getName())));
        current.getVindexesMap().forEach((name, vindex) -> {
            if (name.equals(Groundwork.vindexName(workflow, vindex.getType())) && !used.contains(name)) {
                edited.removeVindexes(name);
            }
        });
        if (!edited.build().equals(current)) {
            vschemas.replace(keyspace, current, edited.build());
        }
    }

    public Retreat retreat(Workflow move) throws ClusterException {
        Map<String, Vschema.Keyspace> all = vschemas.all();
        Map<String, Vschema.Table> entries = new TreeMap<>();
        Set<RoutedName> ofMove = new HashSet<>();
        Set<RoutedName> ofOthers = new HashSet<>();
        all.forEach((keyspace, vschema) -> vschema.getTablesMap().forEach((table, entry) -> {
            boolean moved =
                    keyspace.equals(move.target().keyspace()) && move.tables().contains(table);
            if (moved) {
                entries.put(table, entry);
            }
            if (entry.hasAutoIncrement()) {
                SequenceTables.usedBy(entry, all).ifPresent((moved ? ofMove : ofOthers)::add);
            }
        }));
        List<RoutedName> dropped = new ArrayList<>();
        for (RoutedName sequence : ofMove) {
            if (!ofOthers.contains(sequence) && sequences.isOurs(sequence, keyspace(sequence.keyspace()))) {
                dropped.add(sequence);
            }
        }
        return new Retreat(entries, dropped);
    }

    /** {@code delete} ends the workflow and must keep its rules. */
    void cancel(Workflow move, Call delete) throws ClusterException {
        Retreat retreat = retreat(move);
        String target = move.target().keyspace();
        delete.run();
        try {
            Vschema.Keyspace current = vschemas.get(target);
            Vschema.Keyspace.Builder without = current.toBuilder();
            move.tables().forEach(without::removeTables);
            save(target, move.name(), current, without);
            routing.set(rulesOf(move.tables(), move.source().keyspace(), target), TableRoutes.NONE);
            for (RoutedName sequence : retreat.sequences()) {
                sequences.drop(sequence);
            }
        } catch (ClusterException e) {
            throw new ClusterException(
                    "The workflow is cancelled, but not all its VSchema entries, routing rules and sequences are removed. Remove them in that order. "
                            + e.getMessage(),
                    e);
        }
    }

    /** The sequences that give a move's ids on the target but not on the source. */
    private List<RoutedName> newSequences(Workflow move) throws ClusterException {
        Map<String, Vschema.Keyspace> all = vschemas.all();
        Set<RoutedName> live = new HashSet<>(sequencesOf(move.source(), move.tables(), all));
        return sequencesOf(move.target(), move.tables(), all).stream()
                .filter(sequence -> !live.contains(sequence))
                .toList();
    }

    private static List<RoutedName> sequencesOf(
            Workflow.Side side, List<String> tables, Map<String, Vschema.Keyspace> all) {
        Vschema.Keyspace vschema = all.getOrDefault(side.keyspace(), Vschema.Keyspace.getDefaultInstance());
        return tables.stream()
                .map(table -> vschema.getTablesOrDefault(table, Vschema.Table.getDefaultInstance()))
                .filter(Vschema.Table::hasAutoIncrement)
                .flatMap(entry -> SequenceTables.usedBy(entry, all).stream())
                .distinct()
                .toList();
    }

    void beforeWritesSwitch(Workflow move) throws ClusterException {
        for (RoutedName sequence : newSequences(move)) {
            sequences.spendReserve(sequence);
        }
    }
}
