package org.shardscope.app.health.quick;

import static java.util.stream.Collectors.groupingBy;
import static org.shardscope.client.sql.SqlSession.quoteName;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;

/** The one row of a sequence's table. */
record SequenceRow(BigInteger next, long cache) {
    /** The sequences that exist, each with the tables in use that draw from it. */
    static Map<Table, List<Table>> users(ClusterSchema schema) throws ClusterException {
        Map<Table, List<Table>> users = new LinkedHashMap<>();
        for (Table table : schema.tables()) {
            if (table.autoIncrement() instanceof TableRule.AutoIncrement auto
                    && HighestIds.column(table).isPresent()
                    && schema.catalog().findResolved(auto.sequence(), table.keyspace()) instanceof Table sequence
                    && sequence.schema() != null) {
                users.computeIfAbsent(sequence, _ -> new ArrayList<>()).add(table);
            }
        }
        return users;
    }

    /** Empty for a sequence that has no usable row. One that cannot be read is noted, and left out. */
    static Map<Table, Optional<SequenceRow>> read(Set<Table> sequences, ClusterFacts facts, CheckOutcome outcome) {
        Map<Table, Optional<SequenceRow>> rows = new LinkedHashMap<>();
        sequences.stream()
                .collect(groupingBy(sequence -> sequence.shards().getFirst()))
                .forEach((shard, own) -> outcome.attempt(shard.toString(), () -> {
                    try (SqlSession session = facts.open(facts.target(shard))) {
                        own.forEach(sequence -> outcome.attempt(
                                sequence.toString(),
                                () -> rows.put(
                                        sequence,
                                        TextRows.read(
                                                        session,
                                                        "SELECT next_id, `cache` FROM " + quoteName(sequence.name())
                                                                + " WHERE id = 0 AND next_id IS NOT NULL AND `cache` > 0 LIMIT 1")
                                                .stream()
                                                .findFirst()
                                                .map(row -> new SequenceRow(
                                                        new BigInteger(row.get(0)), Long.parseLong(row.get(1)))))));
                    }
                }));
        return rows;
    }
}
