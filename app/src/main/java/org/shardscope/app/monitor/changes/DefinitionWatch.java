package org.shardscope.app.monitor.changes;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.schema.TableDefinition;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.Topology;
import vschema.Vschema;

/** Notices changes to each keyspace's VSchema, and to the tables on its first shard. */
final class DefinitionWatch {
    /**
     * A shard's tables at one moment.
     *
     * @param statements the primary and its counts of DDL just before the tables were read, where it tells them
     * @param tables a hash of each definition
     */
    private record Tables(Optional<List<Object>> statements, Map<String, Integer> tables) {}

    private final Admin admin;
    private final ChangeLog log;
    private final Map<String, Vschema.Keyspace> vschemas = new HashMap<>();
    private final Map<String, Tables> schemas = new ConcurrentHashMap<>();

    DefinitionWatch(ClusterClient client, ChangeLog log) {
        admin = new Admin(client);
        this.log = log;
    }

    void look(Topology topology) {
        FanOut.ask(topology.keyspaces(), keyspace -> admin.vschemas().get(keyspace.name()))
                .answers()
                .forEach((keyspace, now) -> {
                    Vschema.Keyspace before = vschemas.put(keyspace.name(), now);
                    if (before != null && !before.equals(now)) {
                        tell(
                                keyspace,
                                "VSchema",
                                Stream.concat(
                                        differences("", before.getTablesMap(), now.getTablesMap()),
                                        differences("vindex ", before.getVindexesMap(), now.getVindexesMap())));
                    }
                });
        FanOut.ask(topology.keyspaces(), this::tables).answers().forEach((keyspace, now) -> {
            Tables before = schemas.put(keyspace.name(), now);
            if (before != null && !before.tables().equals(now.tables())) {
                tell(keyspace, "schema", differences("", before.tables(), now.tables()));
            }
        });
    }

    /** Reading every definition is work for the server, so it is done only when DDL has run there. */
    private Tables tables(Keyspace keyspace) throws ClusterException {
        Shard shard = keyspace.firstServingShard();
        Optional<List<Object>> statements = shard.primary().flatMap(this::statements);
        Tables before = schemas.get(keyspace.name());
        if (before != null && statements.isPresent() && statements.equals(before.statements())) {
            return before;
        }
        return new Tables(
                statements,
                admin.schemas().tables(shard).stream()
                        .collect(Collectors.toMap(
                                TableDefinition::name,
                                table -> table.definition().hashCode())));
    }

    private Optional<List<Object>> statements(Tablet primary) {
        try {
            return admin.tablets()
                    .counters(primary)
                    .map(counters -> List.of(primary.alias(), counters.schemaStatements()));
        } catch (ClusterException _) {
            return Optional.empty();
        }
    }

    private static <V> Stream<String> differences(String noun, Map<String, V> before, Map<String, V> now) {
        MapDifference<String, V> difference = Maps.difference(before, now);
        return Stream.of(
                        Map.entry("added ", difference.entriesOnlyOnRight().keySet()),
                        Map.entry("changed ", difference.entriesDiffering().keySet()),
                        Map.entry("removed ", difference.entriesOnlyOnLeft().keySet()))
                .filter(names -> !names.getValue().isEmpty())
                .map(names -> names.getKey() + noun + Words.list(new TreeSet<>(names.getValue())));
    }

    private void tell(Keyspace keyspace, String what, Stream<String> differences) {
        String detail = differences.collect(Collectors.joining("; "));
        log.event(
                keyspace.name(),
                Event.Kind.SCHEMA,
                "The %s of %s changed%s.".formatted(what, keyspace.name(), detail.isEmpty() ? "" : ": " + detail));
    }
}
