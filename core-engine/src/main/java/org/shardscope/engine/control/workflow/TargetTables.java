package org.shardscope.engine.control.workflow;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.shardscope.client.support.FanOut;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.workflow.copy.Definitions;
import org.shardscope.engine.control.workflow.copy.Field;
import org.shardscope.engine.control.workflow.copy.PrimaryConnections;
import org.shardscope.engine.control.workflow.copy.TableShape;
import org.shardscope.engine.inspect.SchemaReader;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** Makes a source's tables and views on target shards. */
final class TargetTables {
    private TargetTables() {}

    /** A table that a target has already is used if it is empty and would hold the same values. */
    static void requireUsable(PrimaryConnections links, TableShape source, List<ShardId> targets) {
        for (ShardId shard : targets) {
            TableShape.find(
                            links.to(shard),
                            new TableName(shard.keyspace(), source.name().name()))
                    .ifPresent(found -> {
                        if (!found.isEmpty(links.to(shard))) {
                            throw new EngineException("Shard %s already has rows in the table %s."
                                    .formatted(shard, found.name().name()));
                        }
                        if (!found.hasColumnsOf(source) || !found.identities().containsAll(source.identities())) {
                            throw new EngineException("Shard %s already has a table %s, with other columns or keys."
                                    .formatted(shard, found.name().name()));
                        }
                    });
        }
    }

    static void create(PrimaryConnections links, Blueprint blueprint) {
        ServerConnection source = links.to(blueprint.source().ids().getFirst());
        Map<String, String> definitions = new LinkedHashMap<>();
        for (String table : blueprint.tables()) {
            CreateTable definition = Definitions.of(source, blueprint.source().table(table));
            definitions.put(
                    table,
                    (blueprint.options().dropForeignKeys()
                                    ? definition.without(ForeignKey.class::isInstance)
                                    : definition)
                            .sql());
        }
        FanOut.each(
                blueprint.target().ids(),
                shard -> definitions.forEach((table, definition) -> {
                    if (TableShape.find(links.to(shard), blueprint.target().table(table))
                            .isEmpty()) {
                        links.to(shard).update(definition);
                    }
                }));
    }

    /**
     * SHOW CREATE TABLE has a question mark for each character of four bytes. A copy made from it would give other
     * words for an ENUM or SET.
     */
    static void requireReadableDefinition(PrimaryConnections links, TableShape shape, List<ShardId> shards) {
        for (Field field : shape.fields()) {
            if (field.column().labels().stream().noneMatch(label -> label.contains("?"))) {
                continue;
            }
            String lost =
                    "SELECT 1 FROM %s WHERE CAST(CONVERT(%2$s USING utf8mb4) AS BINARY) <> CAST(CONVERT(%2$s USING utf8mb3) AS BINARY) LIMIT 1"
                            .formatted(shape.sqlName(), field.sqlName());
            if (shards.stream().anyMatch(shard -> !links.to(shard).query(lost).isEmpty())) {
                throw SqlError.unsupported(
                        "copying %s, as the server cannot show the emoji in the definition of its column %s"
                                .formatted(shape.name(), field.name()));
            }
        }
    }

    /** A view may use another, so those that fail are tried again for as long as any succeeds. */
    static void createViews(PrimaryConnections links, Blueprint blueprint, Collection<String> views) {
        ServerConnection source = links.to(blueprint.source().ids().getFirst());
        List<String> definitions = views.stream()
                .map(view -> SchemaReader.around(source, blueprint.source().table(view))
                        .definition(view))
                .map(definition -> "CREATE OR REPLACE" + definition.substring("CREATE".length()))
                .toList();
        for (ShardId shard : blueprint.target().ids()) {
            List<String> left = definitions;
            while (!left.isEmpty()) {
                Map<String, SqlError> failures = new LinkedHashMap<>();
                for (String definition : left) {
                    try {
                        links.asRoot(shard, definition);
                    } catch (SqlError e) {
                        failures.put(definition, e);
                    }
                }
                if (failures.size() == left.size()) {
                    throw failures.values().iterator().next();
                }
                left = List.copyOf(failures.keySet());
            }
        }
    }
}
