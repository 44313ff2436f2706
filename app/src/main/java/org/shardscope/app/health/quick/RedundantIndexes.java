package org.shardscope.app.health.quick;

import static java.util.stream.Collectors.joining;
import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.client.sql.SqlSession.quoteName;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.sql.TableKey;

/** An index whose columns begin another one costs every write, and finds nothing that the other does not. */
public final class RedundantIndexes extends HealthCheck {
    /** These keys serve other searches than their columns suggest. */
    private static final Set<String> SPECIAL =
            Set.of("desc", "hash", "invisible", "ignored", "fulltext", "spatial", "vector");

    public RedundantIndexes() {
        super("redundant-index", "Redundant indexes", Applies.EVERYWHERE);
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        ClusterSchema schema = facts.schema(outcome);
        for (Table table : schema.tables()) {
            List<TableKey> kept = new ArrayList<>(schema.keysWithout(table, SPECIAL));
            // Of two that are the same, the later goes.
            for (TableKey key : List.copyOf(kept).reversed()) {
                Optional<TableKey> wider = kept.stream()
                        .filter(other -> !other.name().equals(key.name()) && covers(other, key))
                        .findFirst();
                if (wider.isPresent()) {
                    kept.remove(key);
                    outcome.found(
                                    NOTE,
                                    table + " " + key.name(),
                                    "The index " + wider.get().name() + " begins with the same columns.")
                            .causing("It takes room, and slows every write.")
                            .shownBy(describe(key), describe(wider.get()))
                            .fixedBy(new Fix.Draft(
                                    "Drop it, unless a query names it in a hint or needs its rows in primary key order.",
                                    table.keyspace().name(),
                                    List.of("ALTER TABLE %s DROP INDEX %s;"
                                            .formatted(quoteName(table.name()), quoteName(key.name())))));
                }
            }
        }
    }

    private static boolean covers(TableKey wide, TableKey narrow) {
        if (narrow.unique()) {
            return !narrow.primary() && wide.unique() && wide.parts().equals(narrow.parts());
        }
        return narrow.parts().size() <= wide.parts().size()
                && IntStream.range(0, narrow.parts().size()).allMatch(i -> {
                    TableKey.Part own = narrow.parts().get(i);
                    TableKey.Part other = wide.parts().get(i);
                    return own.equals(other)
                            || (own.prefix() > 0
                                    && own.column().equals(other.column())
                                    && (other.prefix() == 0 || other.prefix() > own.prefix()));
                });
    }

    private static String describe(TableKey key) {
        return key.parts().stream()
                .map(part -> Objects.requireNonNullElse(part.expressionSql(), part.column())
                        + (part.prefix() > 0 ? "(" + part.prefix() + ")" : ""))
                .collect(joining(", ", key.name() + " (", ")"));
    }
}
