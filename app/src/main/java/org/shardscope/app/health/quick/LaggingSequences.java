package org.shardscope.app.health.quick;

import static java.util.Objects.requireNonNull;
import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.app.health.check.Severity.WARNING;
import static org.shardscope.client.sql.SqlSession.quoteName;

import java.math.BigInteger;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.Table;

/** A sequence must be ahead of every id in its tables. */
public final class LaggingSequences extends HealthCheck {
    /** Room for the ids that arrive before the fix is run. */
    private static final BigInteger MARGIN = BigInteger.valueOf(1000);

    public LaggingSequences() {
        super("sequence", "Sequences behind their tables", Applies.TO_CLUSTERS);
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        ClusterSchema schema = facts.schema(outcome);
        var _ = schema.catalog();
        schema.unusable().forEach(outcome::notChecked);
        Map<Table, List<Table>> users = SequenceRow.users(schema);
        // The ids first: a sequence only rises, so one that is read later is ahead of all that it has given.
        Map<Table, BigInteger> highest =
                HighestIds.read(users.values().stream().flatMap(List::stream).toList(), facts, outcome);
        SequenceRow.read(users.keySet(), facts, outcome).forEach((sequence, row) -> {
            Table fullest = Collections.max(
                    requireNonNull(users.get(sequence)),
                    Comparator.comparing(table -> highest.getOrDefault(table, BigInteger.ZERO)));
            BigInteger id = highest.getOrDefault(fullest, BigInteger.ZERO);
            String name = quoteName(sequence.name());
            String keyspace = sequence.keyspace().name();
            if (row.isEmpty()) {
                outcome.found(CRITICAL, sequence.toString(), "It has no row with a next_id and a cache.")
                        .causing("Every insert that needs an id from it fails.")
                        .fixedBy(new Fix.Draft(
                                "Give it one, past the highest id in use.",
                                keyspace,
                                List.of(
                                        "INSERT INTO %s (id, next_id, `cache`) VALUES (0, %2$s, 1000) ON DUPLICATE KEY UPDATE next_id = GREATEST(COALESCE(next_id, 0), %2$s), `cache` = 1000;"
                                                .formatted(name, id.add(MARGIN)))));
            } else if (id.signum() > 0 && row.get().next().compareTo(id) <= 0) {
                boolean local = facts.client().capabilities().managesServers();
                outcome.found(
                                local ? WARNING : CRITICAL,
                                sequence.toString(),
                                "It is behind the ids in " + fullest + ".")
                        .causing(
                                local
                                        ? "The local gateway passes over ids in use. Vitess would give them out again."
                                        : "It will give out ids that are in use. Such an insert fails, or makes a duplicate on another shard.")
                        .shownBy("next_id is " + row.get().next(), "The highest id is " + id)
                        .fixedBy(new Fix.Draft(
                                "Move it past them. The second statement uses up the ids that the tablet still has in memory.",
                                keyspace,
                                List.of(
                                        "UPDATE %s SET next_id = GREATEST(next_id, %s) WHERE id = 0;"
                                                .formatted(name, id.add(MARGIN)),
                                        "SELECT NEXT %s VALUES FROM %s;"
                                                .formatted(row.get().cache(), name))));
            }
        });
    }
}
