package org.shardscope.app.health.quick;

import static java.util.Objects.requireNonNull;
import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.app.health.check.Severity.WARNING;
import static org.shardscope.client.sql.SqlSession.quoteName;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Lexeme;

/** An id column, or a sequence's own, should be far from the end of its type. */
public final class IdHeadroom extends HealthCheck {
    private static final int WARNING_PERCENT = 80;
    private static final int CRITICAL_PERCENT = 95;
    private static final Map<String, Integer> BITS = Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32);

    public IdHeadroom() {
        super("id-headroom", "Ids near the end of their type", Applies.EVERYWHERE);
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        ClusterSchema schema = facts.schema(outcome);
        List<Table> numbered = schema.tables().stream()
                .filter(table -> HighestIds.column(table).isPresent())
                .toList();
        Map<Table, BigInteger> used = HighestIds.read(numbered, facts, outcome);
        outcome.attempt("Sequences", () -> {
            var _ = schema.catalog();
            Map<Table, List<Table>> users = SequenceRow.users(schema);
            SequenceRow.read(users.keySet(), facts, outcome)
                    .forEach((sequence, row) -> row.ifPresent(found -> {
                        judge(sequence, sequence.column("next_id"), found.next(), schema, outcome);
                        requireNonNull(users.get(sequence))
                                .forEach(table -> used.merge(table, found.next(), BigInteger::max));
                    }));
        });
        for (Table table : numbered) {
            outcome.attempt(table.toString(), () -> {
                Column column = HighestIds.column(table).orElseThrow();
                judge(
                        table,
                        column,
                        used.getOrDefault(table, BigInteger.ZERO).max(counter(table, column, facts, schema)),
                        schema,
                        outcome);
            });
        }
    }

    /** Failed inserts and deleted rows use up ids too. The dictionary's figure may be old, so a high one is read anew. */
    private static BigInteger counter(Table table, Column column, ClusterFacts facts, ClusterSchema schema)
            throws ClusterException {
        BigInteger highest = BigInteger.ZERO;
        for (ShardId shard :
                column.autoIncrement() ? facts.shardsOf(table.keyspace().name()) : List.<ShardId>of()) {
            if (facts.figures(shard).get(table.name()) instanceof ClusterFacts.TableFigures figures
                    && percent(figures.counter(), column) >= WARNING_PERCENT) {
                try (SqlSession session = facts.open(facts.target(shard))) {
                    highest = highest.max(
                            CreateTable.shown(new SchemaInspector(session).definition(table.name()), schema.dialect())
                                    .orElseThrow()
                                    .counter()
                                    .subtract(BigInteger.ONE));
                }
            }
        }
        return highest;
    }

    private static BigInteger limit(Column column) {
        return BigInteger.TWO
                .pow(BITS.getOrDefault(column.dataType(), 64) - (column.unsigned() ? 0 : 1))
                .subtract(BigInteger.ONE);
    }

    private static int percent(BigInteger used, Column column) {
        return used.min(limit(column))
                .multiply(BigInteger.valueOf(100))
                .divide(limit(column))
                .intValue();
    }

    private static void judge(Table table, Column column, BigInteger used, ClusterSchema schema, CheckOutcome outcome) {
        int percent = percent(used, column);
        if (percent >= WARNING_PERCENT) {
            outcome.found(
                            percent >= CRITICAL_PERCENT ? CRITICAL : WARNING,
                            table + "." + column.name(),
                            "It has used %d%% of the ids that %s holds.".formatted(percent, column.columnType()))
                    .causing("After the last id, every insert fails.")
                    .shownBy(String.format(Locale.ROOT, "%,d of %,d", used, limit(column)))
                    .fixedBy(widen(table, column, schema));
        }
    }

    private static Fix widen(Table table, Column column, ClusterSchema schema) {
        if (!BITS.containsKey(column.dataType())) {
            return new Fix.Manual(
                    "Find what made the ids jump, move the rows with those ids down, and then set the counter back.");
        }
        List<String> tied = new ArrayList<>();
        for (Table child : schema.tables()) {
            requireNonNull(child.schema()).foreignKeys().stream()
                    .filter(key -> key.parentTable().equals(table.name())
                            && key.parentColumns().stream().anyMatch(column::isNamed))
                    .forEach(key -> tied.add("the foreign key " + key.name() + " of " + child.name()));
        }
        table.ownedVindexes().stream()
                .filter(vindex -> vindex.indexOf(column.name()) >= 0)
                .forEach(vindex ->
                        tied.add("the lookup table of " + vindex.vindex().name()));
        String line = schema.definition(table).parts().stream()
                .filter(part -> part.element() instanceof ColumnSpec spec && column.isNamed(spec.name()))
                .findFirst()
                .orElseThrow()
                .sql()
                .strip();
        List<Lexeme> words = ParsedSql.of(line, schema.dialect()).lexemes();
        int typeEnd = words.get(words.size() > 2 && words.get(2).key().equals("(") ? 4 : 1)
                .end();
        String alter = "ALTER TABLE %s MODIFY %s bigint%s;"
                .formatted(quoteName(table.name()), quoteName(column.name()), line.substring(typeEnd));
        return new Fix.Draft(
                tied.isEmpty()
                        ? "Widen it, and every column that holds these ids. That copies the table, so do it online if it is large."
                        : "Widen it together with " + Words.list(tied)
                                + ". A lookup table comes first, and a foreign key must be dropped meanwhile.",
                table.keyspace().name(),
                List.of(tied.isEmpty() ? alter : Fix.Draft.comment(alter)));
    }
}
