package org.shardscope.client.admin.schema;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.schema.InternalTables;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import vtctldata.Vtctldata.GetSchemaRequest;

/** Reads the table definitions of shards. */
public final class Schemas {
    private static final Duration DEADLINE = Duration.ofSeconds(60);

    private final ClusterClient client;

    public Schemas(ClusterClient client) {
        this.client = client;
    }

    /** The tables and views on the shard's primary, in name order. */
    public List<TableDefinition> tables(Shard shard) throws ClusterException {
        return read(primary(shard), GetSchemaRequest.newBuilder().setIncludeViews(true));
    }

    private static Tablet primary(Shard shard) throws ClusterException {
        return shard.primary().orElseThrow(() -> new ClusterException(shard.id() + " has no primary."));
    }

    /** Only the names and CREATE statements, of the tables and views that are named, or else of all. */
    public List<TableDefinition> definitions(Tablet tablet, Set<String> names) throws ClusterException {
        return read(
                tablet,
                GetSchemaRequest.newBuilder()
                        .addAllTables(names)
                        .setIncludeViews(true)
                        .setTableSchemaOnly(true));
    }

    /** Only the names and sizes, without views. */
    public List<TableDefinition> sizes(Tablet tablet) throws ClusterException {
        return read(tablet, GetSchemaRequest.newBuilder().setTableSizesOnly(true));
    }

    private List<TableDefinition> read(Tablet tablet, GetSchemaRequest.Builder wanted) throws ClusterException {
        var request = wanted.setTabletAlias(Wire.alias(tablet.alias())).build();
        return client
                .vtctld()
                .call(DEADLINE, stub -> stub.getSchema(request))
                .getSchema()
                .getTableDefinitionsList()
                .stream()
                .filter(table -> !InternalTables.isInternal(table.getName()))
                .map(table -> new TableDefinition(
                        table.getName(),
                        table.getSchema().replace("{{.DatabaseName}}.", ""),
                        List.copyOf(table.getColumnsList()),
                        table.getType().equals("VIEW"),
                        table.getRowCount(),
                        table.getDataLength()))
                .sorted(Comparator.comparing(TableDefinition::name))
                .toList();
    }

    /** The keyspace's tables, without views, as its first serving shard has them. */
    public List<TableDefinition> baseTables(Keyspace keyspace) throws ClusterException {
        Shard first = keyspace.firstServingShard();
        return tables(first).stream().filter(table -> !table.view()).toList();
    }

    /** Compares the primaries of the serving shards. */
    public Drift drift(Keyspace keyspace) throws ClusterException {
        return drift(keyspace, List.of());
    }

    /** Without waiting for shards that are known not to answer. */
    public Drift drift(Keyspace keyspace, List<Shard> silent) throws ClusterException {
        FanOut<Shard, List<TableDefinition>> replies = FanOut.ask(keyspace.servingShards(), shard -> {
            if (silent.contains(shard)) {
                throw new ClusterException("Its primary does not answer.");
            }
            return definitions(primary(shard), Set.of());
        });
        return Drift.of(byName(replies.answers()), byName(Wire.reasons(replies)));
    }

    private static <V> Map<String, V> byName(Map<Shard, V> byShard) {
        Map<String, V> byName = new LinkedHashMap<>();
        byShard.forEach((shard, value) -> byName.put(shard.name(), value));
        return byName;
    }
}
