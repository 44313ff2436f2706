package org.shardscope.engine.plan.check;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.plan.Plan;
import org.shardscope.engine.plan.Planner;
import org.shardscope.engine.plan.check.CheckReport.Issue;
import org.shardscope.engine.plan.check.CheckReport.Verdict;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.plan.usage.StatementUsage;
import org.shardscope.engine.plan.vitess.VitessAnalysis;
import org.shardscope.engine.plan.vitess.VitessFinding;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.plan.write.KeyedWrite;
import org.shardscope.engine.plan.write.RoutedWrite;
import org.shardscope.engine.plan.write.WritePlan;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * What one statement would do on Vitess.
 *
 * @param tables the tables and views that it uses, as {@code keyspace.name}, with their sequences and lookup tables
 */
record Judgement(List<Issue> issues, Set<String> tables, List<RowWrite> writes) {
    static final Judgement FINE = new Judgement(List.of(), Set.of(), List.of());

    static Judgement notJudged(String rule, String cause, String remedy) {
        return new Judgement(List.of(Issue.once(Verdict.NOT_JUDGED, rule, cause, remedy)), Set.of(), List.of());
    }

    /** It never throws: what cannot be planned is an issue too. */
    static Judgement of(WorkloadCheck.Sent sent, PlanContext context, VitessVersion version) {
        // The driver words its greeting for the server that it meets, so Vitess would get another.
        if (sent.sql().startsWith("/* mysql-connector-j")
                && Rewriter.find(sent.statement(), TableExpression.Table.class).isEmpty()) {
            return FINE;
        }
        List<Issue> issues = new ArrayList<>();
        Set<String> names = new HashSet<>();
        List<RowWrite> writes = List.of();
        try {
            for (VitessFinding finding : VitessAnalysis.of(sent.statement(), sent.sql(), context, version)) {
                issues.add(Issue.once(
                        finding.refused() ? Verdict.REFUSED : Verdict.MAY_DIFFER,
                        finding.rule(),
                        finding.cause(),
                        finding.remedy()));
            }
            boolean refused = issues.stream().anyMatch(issue -> issue.verdict() == Verdict.REFUSED);
            Statement statement =
                    sent.filled() instanceof Statement.WithVariables scoped ? scoped.statement() : sent.filled();
            List<Table> tables = tablesOf(statement, context, names);
            if (!tables.isEmpty() && !refused) {
                Plan plan = Planner.plan(statement, null, context);
                scatter(plan, tables).ifPresent(issues::add);
                writes = plan instanceof Plan.Write(WritePlan write) ? RowWrite.allOf(write, sent.hasValues()) : writes;
            } else if (!refused
                    && (statement instanceof Statement.CallProcedure || statement instanceof Statement.Other)) {
                throw SqlError.general("The check cannot see what this statement does");
            }
        } catch (SqlError e) {
            if (issues.stream().noneMatch(issue -> issue.verdict() == Verdict.REFUSED)) {
                issues.addAll(notJudged(
                                "not-planned",
                                e.getMessage().replaceFirst("\\.?$", "."),
                                "Give the schema and keyspace that it runs on, or try it on Vitess and accept it in the baseline.")
                        .issues());
            }
        } catch (RuntimeException | StackOverflowError e) {
            issues.addAll(notJudged(
                            "check-failed",
                            "The check itself failed on it, with "
                                    + e.getClass().getSimpleName() + ".",
                            "Try it on Vitess, and accept it in the baseline.")
                    .issues());
        }
        return new Judgement(issues, names, writes);
    }

    /** Fails if the statement names a table or column that there is not. */
    private static List<Table> tablesOf(Statement statement, PlanContext context, Set<String> names) {
        boolean onRows = statement instanceof Query
                || statement instanceof Statement.Insert
                || statement instanceof Statement.Update
                || statement instanceof Statement.Delete;
        List<TableName> named = onRows
                ? Rewriter.find(statement, TableExpression.Table.class).stream()
                        .map(TableExpression.Table::name)
                        .toList()
                : List.of();
        Function<TableName, String> keyspace =
                name -> Objects.toString(name.schema(), Objects.toString(context.keyspace(), ""));
        if (!(statement instanceof Statement.Insert)
                && named.stream().map(keyspace).allMatch(Catalog::isSystemSchema)) {
            return List.of();
        }
        named.forEach(name -> names.add(keyspace.apply(name) + "." + name.name()));
        Catalog catalog = context.catalog();
        StatementUsage usage = StatementUsage.of(statement, context);
        Set<Table> tables = new LinkedHashSet<>();
        if (statement instanceof Statement.Insert insert) {
            TableName target = insert.table().name();
            tables.add(catalog.findTable(target.schema(), target.name(), context.keyspace()));
        }
        usage.uses().forEach(use -> tables.add(use.table()));
        for (Table table : tables) {
            if (table.schema() == null) {
                throw new SqlError(ErrorCode.NO_SUCH_TABLE, "The schema has no table " + table);
            }
            names.add(table.toString());
            Stream.concat(
                            Stream.ofNullable(table.autoIncrement())
                                    .filter(_ -> statement instanceof Statement.Insert)
                                    .map(TableRule.AutoIncrement::sequence),
                            table.ownedVindexes().stream().map(owned -> ((LookupVindex) owned.vindex()).table()))
                    .flatMap(name -> Stream.ofNullable(catalog.findResolved(name, table.keyspace())))
                    .forEach(helper -> names.add(helper.toString()));
        }
        if (usage.bound().problem() instanceof SqlError problem) {
            throw problem;
        }
        return List.copyOf(tables);
    }

    private static Optional<Issue> scatter(Plan plan, List<Table> tables) {
        Stream<Routing> routings =
                switch (plan) {
                    case Plan.Read(ReadPlan read) -> routings(read.root());
                    case Plan.Write(WritePlan write) ->
                        Stream.concat(
                                Stream.ofNullable(
                                        write instanceof RoutedWrite routed
                                                ? routed.routing()
                                                : write instanceof KeyedWrite keyed ? keyed.routing() : null),
                                write.reads().stream().flatMap(read -> routings(read.root())));
                    case Plan.Report _, Plan.Observed _ -> Stream.empty();
                };
        if (routings.noneMatch(Routing::isScatter)) {
            return Optional.empty();
        }
        String keys = tables.stream()
                .filter(table -> table.kind() == Table.Kind.ORDINARY)
                .map(table -> table.name() + "."
                        + String.join("+", table.primaryVindex().columns()))
                .collect(Collectors.joining(", "));
        return Optional.of(Issue.once(
                Verdict.SCATTER,
                "scatter",
                plan instanceof Plan.Write
                        ? "It goes to every shard, and Vitess commits them one by one."
                        : "It goes to every shard.",
                "Compare the sharding key with a value (%s), or add a lookup vindex on what it searches by."
                        .formatted(keys)));
    }

    private static Stream<Routing> routings(PlanOperator operator) {
        return operator instanceof PlanOperator.Route route
                ? Stream.of(route.routing())
                : operator.children().stream().flatMap(Judgement::routings);
    }
}
