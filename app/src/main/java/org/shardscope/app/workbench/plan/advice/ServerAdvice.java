package org.shardscope.app.workbench.plan.advice;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.plan.advice.Advice.Remedy;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.client.plan.ServerPlans;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.usage.ColumnComparison;
import org.shardscope.engine.plan.usage.TableUse;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.value.SqlError;

/** The costly steps that one server's own plan admits to, and the index that would spare a full scan. */
public final class ServerAdvice {
    private static final Set<String> RANGES = Set.of("<", "<=", ">", ">=");
    /** Stands for the session's database. No real one has a name that ends in a space. */
    private static final String CURRENT = "current ";

    private static final int MOST_EQUALITIES = 3;
    private static final int TEXT_PREFIX = 64;

    private final SqlSession session;
    private final String sql;
    private final String shard;
    private @Nullable List<TableUse> uses;

    /** {@code shard} is empty for a plain server. */
    public ServerAdvice(SqlSession session, String sql, String shard) {
        this.session = session;
        this.sql = sql;
        this.shard = shard;
    }

    /** Blocks, and runs nothing but EXPLAIN and SHOW. */
    public List<Advice> read() throws ClusterException {
        List<Advice> advice = new ArrayList<>();
        for (PlanNode access : ServerPlans.accesses(session, sql)) {
            String table = access.property("table_name");
            if (access.variant().equals("ALL")
                    && !table.startsWith("<")
                    && !Set.of("INSERT", "REPLACE").contains(access.property("select_type"))) {
                advice.add(fullScan(access, table));
            } else if (access.variant().equals("index")) {
                Optional<Remedy> index = index(access, table);
                advice.add(new Advice(
                        index.isPresent() ? Tone.WARNING : Tone.NEUTRAL,
                        "An index of " + table + " is scanned from its start",
                        "No condition narrows " + access.property("key") + ", so only a LIMIT can end the scan early.",
                        index.stream().toList()));
            }
            if (access.property("Extra").contains("Using filesort")) {
                advice.add(new Advice(
                        Tone.NEUTRAL, "Rows are sorted", "No index that the server chose gives them in this order."));
            }
        }
        return advice;
    }

    private Advice fullScan(PlanNode access, String table) throws ClusterException {
        String usable = access.property("possible_keys");
        return new Advice(
                Tone.WARNING,
                "Every row of " + table + " is read",
                "%s expects %s. %s"
                        .formatted(
                                shard.isEmpty() ? "The server" : "The server of shard " + shard,
                                Words.count(requireNonNullElse(Longs.tryParse(access.property("rows")), 0L), "row"),
                                usable.isEmpty()
                                        ? "No index fits the statement's conditions."
                                        : "It chose that over " + usable + "."),
                index(access, table).stream().toList());
    }

    /** The columns that equal a constant, and then one in a range. Failing those, the ones that it is joined by. */
    private Optional<Remedy> index(PlanNode access, String alias) throws ClusterException {
        List<TableUse> named = uses().stream()
                .filter(use -> use.alias().equals(alias) && use.table().schema() != null)
                .toList();
        if (named.size() != 1) {
            return Optional.empty();
        }
        TableUse use = named.getFirst();
        List<ColumnComparison> constant = use.comparisons().stream()
                .filter(comparison -> comparison.operands().stream()
                        .allMatch(operand ->
                                Rewriter.find(operand, Expression.Column.class).isEmpty()))
                .toList();
        Stream<String> equal = Stream.concat(
                constant.stream()
                        .filter(ColumnComparison::equates)
                        .map(comparison -> comparison.column().name()),
                use.filters().stream().map(TableUse.Filter::column));
        Stream<String> joined = use.equatedColumns().stream()
                .filter(_ -> access.property("Extra").contains("join buffer")
                        || access.property("select_type").startsWith("DEPENDENT"));
        List<Column> columns = Stream.concat(
                        Stream.concat(equal, joined).distinct().limit(MOST_EQUALITIES),
                        constant.stream()
                                .filter(comparison -> RANGES.contains(comparison.operator()))
                                .map(comparison -> comparison.column().name())
                                .limit(1))
                .map(use.table()::column)
                .distinct()
                .filter(column -> TypeFamily.of(column) != TypeFamily.OTHER)
                .toList();
        // An index that begins so exists, and the server could not or would not use it.
        if (columns.isEmpty()
                || requireNonNull(use.table().schema()).keys().stream()
                        .anyMatch(key -> columns.getFirst()
                                .name()
                                .equalsIgnoreCase(key.columns().getFirst()))) {
            return Optional.empty();
        }
        String parts = columns.stream()
                .map(column -> Printer.identifier(column.name())
                        + (Stream.of("text", "blob").anyMatch(column.columnType()::contains)
                                ? "(" + TEXT_PREFIX + ")"
                                : ""))
                .collect(joining(", "));
        return Optional.of(new Remedy(
                "An index on %s (%s) would find the rows without a scan.%s"
                        .formatted(
                                use.table().name(),
                                parts,
                                shard.isEmpty()
                                        ? ""
                                        : " Add it before any lookup vindex, which finds the shard but not the rows in it."),
                "ALTER TABLE %s%s ADD INDEX (%s)"
                        .formatted(
                                use.table().keyspace().name().equals(CURRENT)
                                        ? ""
                                        : Printer.identifier(
                                                        use.table().keyspace().name()) + ".",
                                Printer.identifier(use.table().name()),
                                parts)));
    }

    /** None if the statement or a table's definition cannot be read. */
    private List<TableUse> uses() throws ClusterException {
        if (uses == null) {
            try {
                Dialect dialect = ServerIdentity.of(session).isMariaDb() ? Dialect.MARIADB : Dialect.MYSQL;
                Statement statement = Parser.parse(sql, dialect);
                uses = PlannedTables.of(statement, PlanContext.offline(catalog(statement, dialect), CURRENT))
                        .map(PlannedTables::uses)
                        .orElse(List.of());
            } catch (SqlError _) {
                uses = List.of();
            }
        }
        return uses;
    }

    /** The statement's tables as this server has them, each database as an unsharded keyspace. */
    private Catalog catalog(Statement statement, Dialect dialect) throws SqlFailure {
        Map<String, Set<String>> definitions = new HashMap<>(Map.of(CURRENT, new LinkedHashSet<>()));
        for (TableExpression.Table table : Rewriter.find(statement, TableExpression.Table.class)) {
            String database = table.name().schema();
            try {
                definitions
                        .computeIfAbsent(requireNonNullElse(database, CURRENT), _ -> new LinkedHashSet<>())
                        .add(new SchemaInspector(session, requireNonNullElse(database, ""))
                                .definition(table.name().name()));
            } catch (SqlFailure failure) {
                // The name may be that of a common table expression.
                if (failure.connectionLost()) {
                    throw failure;
                }
            }
        }
        return new Catalog(
                dialect.isMariaDb() ? ServerKind.MARIADB : ServerKind.MYSQL,
                definitions.entrySet().stream()
                        .map(database -> new Keyspace(
                                database.getKey(),
                                VSchema.UNSHARDED,
                                List.of("0"),
                                SchemaScript.parse(String.join(";\n", database.getValue()), dialect)))
                        .toList(),
                RoutingRules.NONE);
    }
}
