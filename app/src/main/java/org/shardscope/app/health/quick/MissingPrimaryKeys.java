package org.shardscope.app.health.quick;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;
import static org.shardscope.client.sql.SqlSession.quoteName;

import java.util.List;
import java.util.Optional;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.sql.TableKey;

/** Every table needs a primary key. */
public final class MissingPrimaryKeys extends HealthCheck {
    public MissingPrimaryKeys() {
        super("primary-key", "Primary keys", Applies.EVERYWHERE);
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        for (Table table : facts.schema(outcome).tables()) {
            TableSchema schema = requireNonNull(table.schema());
            if (!schema.primaryKey().isEmpty()) {
                continue;
            }
            String alter = "ALTER TABLE " + quoteName(table.name());
            Optional<TableKey> standIn = schema.keys().stream()
                    .filter(key -> key.unique()
                            && key.whole()
                            && key.columns().stream()
                                    .noneMatch(name -> table.column(name).nullable()))
                    .findFirst();
            outcome.found(standIn.isPresent() ? NOTE : WARNING, table.toString(), "It has no primary key.")
                    .causing(
                            standIn.map(key -> "The unique key " + key.name()
                                            + " stands in for one, but not every tool accepts that.")
                                    .orElse(
                                            "A replica may read the whole table for each changed row. On Vitess it cannot be changed online."))
                    .fixedBy(new Fix.Draft(
                            standIn.isPresent()
                                    ? "Make that key the primary key. A hint that names it must then name PRIMARY."
                                    : "Name the columns that tell its rows apart. On several shards, they should include the sharding key.",
                            table.keyspace().name(),
                            List.of(standIn.map(key -> "%s ADD PRIMARY KEY (%s), DROP INDEX %s;"
                                            .formatted(
                                                    alter,
                                                    key.columns().stream()
                                                            .map(SqlSession::quoteName)
                                                            .collect(joining(", ")),
                                                    quoteName(key.name())))
                                    .orElse(Fix.Draft.comment(alter + " ADD PRIMARY KEY (...);")))));
        }
    }
}
