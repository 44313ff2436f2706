package org.shardscope.engine.gateway.session;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.gateway.session.cache.ParsedStatement;
import org.shardscope.engine.gateway.session.cache.PlanCache;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.gateway.session.input.PreparedSql;
import org.shardscope.engine.gateway.shard.ServerDescriber;
import org.shardscope.engine.gateway.shard.StatementShards;
import org.shardscope.engine.plan.Plan;
import org.shardscope.engine.plan.Planner;
import org.shardscope.engine.plan.context.ColumnCatalog;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.plan.vitess.VitessCompatibility;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.plan.write.InsertPlan;
import org.shardscope.engine.plan.write.KeyedWrite;
import org.shardscope.engine.sql.Directives;
import org.shardscope.engine.sql.Locking;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.tablet.query.PlanType;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Description;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Results;
import org.shardscope.engine.wire.Row;

/** Sends a query or a write on its way: to the planner, to the shards that the client chose, or to any one server. */
final class DataStatements {
    private final SessionState session;
    private final VSchemaUpkeep upkeep;

    DataStatements(SessionState session) {
        this.session = session;
        upkeep = new VSchemaUpkeep(session);
    }

    /** {@code typed} is the statement as the client wrote it, or null if the tree has since changed. */
    Reply run(Statement original, @Nullable ParsedStatement typed) {
        StatementFacts facts = typed == null ? new StatementFacts(original) : typed.facts();
        if (facts.hasParameters) {
            throw new SqlError(
                    ErrorCode.SYNTAX, "You have an error in your SQL syntax: '?' belongs in a prepared statement");
        }
        Statement statement = SessionValues.mayChange(facts, session)
                ? new SessionValues(session, facts.setsInsertId).statement(original)
                : original;
        ParsedStatement text = statement.equals(original) && !facts.hasSideEffects() ? typed : null;
        session.link.setRelay(
                facts.setsInsertId || !facts.assignedVariables.isEmpty()
                        ? new SideEffects(session, facts.assignedVariables, false)
                        : null);
        if (!facts.assignedVariables.isEmpty()
                && !facts.tables.isEmpty()
                && session.chosenShards().size() > 1) {
            throw SqlError.unsupported("assigning a variable in a query across shards");
        }
        if (facts.usesNamedLocks) {
            if (!facts.tables.isEmpty() || statement instanceof Statement.Vexplain) {
                throw SqlError.unsupported(
                        "named locks such as GET_LOCK() in a statement on tables, as the locks all live on one server");
            }
            return session.link.onLockConnection(Printer.print(statement), session.diagnostics);
        }
        if (facts.tables.isEmpty() && !(statement instanceof Statement.Vexplain)) {
            return onOneServer(session.anyKeyspace(), text != null ? text.sql() : Printer.print(statement));
        }
        if (SystemSchema.isReadBy(facts, session)) {
            if (isWrite(statement)) {
                throw new SqlError(
                        ErrorCode.DATABASE_ACCESS_DENIED,
                        "Access denied for user '" + session.services.user
                                + "'@'localhost' to database 'information_schema'");
            }
            return new SystemSchema(session).run(statement);
        }
        return onTables(statement, text, facts);
    }

    /** As on a server, an unknown table or column is an error now, if one server has all that the statement names. */
    PreparedSql prepare(Statement statement) {
        return new PreparedSql(statement, describe(statement), session.dialect);
    }

    private Description describe(Statement statement) {
        Description unknown = new Description(List.of(), List.of());
        if (!(statement instanceof Query) && !isWrite(statement)) {
            return unknown;
        }
        Set<TableName> tables = new StatementFacts(statement).tables;
        String keyspace =
                tables.stream().findFirst().flatMap(session::keyspaceHolding).orElseGet(session::anyKeyspace);
        boolean elsewhere = tables.stream()
                .anyMatch(table -> !keyspace.equals(table.schema() != null ? table.schema() : session.target.keyspace())
                        || !session.catalog().routingRules().targets().isEmpty());
        if (elsewhere) {
            return unknown;
        }
        String sql = Printer.print(new SessionValues(session).statement(statement));
        return session.link.ask(keyspace, connection -> connection.server().describe(sql));
    }

    /** The plan of one shard, for the statement as the client wrote it. */
    Reply explain(Statement.Explain explain) {
        String sql = Printer.print(new SessionValues(session).statement(explain));
        if (explain.options().contains("analyze")) {
            return measure(explain.statement(), sql);
        }
        String keyspace = new StatementFacts(explain.statement())
                .tables.stream()
                        .map(TableName::schema)
                        .filter(schema -> schema != null && session.catalog().findKeyspace(schema) != null)
                        .findFirst()
                        .orElse(session.anyKeyspace());
        return session.onOneShard(keyspace, sql, PlanType.OTHER_READ);
    }

    /** MariaDB's ANALYZE of a statement, which is MySQL's EXPLAIN ANALYZE without the first word. */
    Reply analyze(String text) {
        Statement.Explain explain = (Statement.Explain) Parser.parse("EXPLAIN " + text, session.dialect);
        return measure(
                explain.statement(),
                Printer.print(new SessionValues(session).statement(explain)).substring("explain ".length()));
    }

    /** Each shard reports on its own rows. With several tables, those would not be the rows that the query joins. */
    private Reply measure(Statement query, String sql) {
        StatementFacts facts = new StatementFacts(query);
        List<TableExpression.Table> tables = Rewriter.find(query, TableExpression.Table.class);
        List<ShardId> shards = session.chosenShards();
        if (isWrite(query) || facts.hasSideEffects() || (shards.isEmpty() && tables.size() != 1)) {
            throw SqlError.unsupported(
                    "EXPLAIN ANALYZE but for a query on one table, or on chosen shards. Use VEXPLAIN TRACE, or USE `keyspace:shard`");
        }
        StatementLocks.claim(query, facts, session);
        TransactionControl.beginIfImplied(session);
        if (shards.isEmpty()) {
            TableName name = tables.getFirst().name();
            Table table = session.catalog().findTable(name.schema(), name.name(), session.target.keyspace());
            shards = table.kind() == Table.Kind.REFERENCE ? table.shards().subList(0, 1) : table.shards();
        }
        List<ShardQuery> queries = shards.stream()
                .map(shard -> new ShardQuery(shard, sql, Locking.of(query)))
                .toList();
        return session.link.run(false, session.diagnostics, link -> Results.concatenate(link.read(queries)));
    }

    private Reply onOneServer(String keyspace, String sql) {
        return session.onOneShard(keyspace, sql, PlanType.SELECT);
    }

    /** The planner would ignore the client's choice of shards, and a run would reach the others. */
    private Reply planOnChosenShards(Statement.Vexplain vexplain) {
        if (vexplain.kind() != Statement.Vexplain.Kind.PLAN) {
            throw SqlError.unsupported(
                    "VEXPLAIN " + vexplain.kind() + " on a target that names shards. USE the keyspace");
        }
        List<ShardId> chosen = session.chosenShards();
        PlanDescription send = PlanDescription.of("Send")
                .keyspace(session.catalog().keyspace(chosen.getFirst().keyspace()))
                .with("Shards", chosen.stream().map(ShardId::name).toList())
                .with("Query", Printer.display(vexplain.statement()));
        return Results.table(Stream.of(Row.ofText(send.toJson())), "JSON");
    }

    private Reply onTables(Statement statement, @Nullable ParsedStatement text, StatementFacts facts) {
        if (upkeep.allowingKnownEntries(statement) instanceof Statement lenient) {
            return onTables(lenient, null, facts);
        }
        if (statement instanceof Statement.Vexplain vexplain
                && vexplain.kind() != Statement.Vexplain.Kind.KEYS
                && !session.chosenShards().isEmpty()) {
            return planOnChosenShards(vexplain);
        }
        boolean explainsOnly = statement instanceof Statement.Vexplain vexplain
                && (vexplain.kind() == Statement.Vexplain.Kind.PLAN || vexplain.kind() == Statement.Vexplain.Kind.KEYS);
        boolean writes = !explainsOnly
                && isWrite(statement instanceof Statement.Vexplain vexplain ? vexplain.statement() : statement);
        if (writes) {
            session.requireWritable();
        }
        List<ShardId> chosen = statement instanceof Statement.Vexplain ? List.of() : session.chosenShards();
        if (!explainsOnly) {
            session.throttle.admit(writes ? facts.tables : List.of());
            StatementLocks.claim(statement, facts, session);
            TransactionControl.beginIfImplied(session);
        }
        ParsedStatement typed = text != null ? text : new ParsedStatement(Printer.print(statement), statement);
        if (chosen.isEmpty()) {
            return new StoreChoice(session).run(statement, (store, columns) -> {
                Plan plan = plan(typed, context(store, columns));
                session.meter.planned(typed, plan::describe);
                return runOnShards(statement, facts, writes, shards -> {
                    if (plan instanceof Plan.Read read && read.plan().work() != ReadPlan.Work.READS_CLOCK) {
                        shards.ignoreClock();
                    }
                    shards.follow(session.sqlMode(), abortsIfStrict(statement, plan));
                    Supplier<Reply> work = () -> session.services.executor.execute(plan, shards);
                    return plan instanceof Plan.Write(InsertPlan _)
                            ? work.get()
                            : InsertIds.follow(statement, facts, session, work);
                });
            });
        }
        session.meter.planned(typed, () -> PlanDescription.of("Send").with("Query", typed.sql()));
        Locking locking = Locking.of(statement);
        String sql = statement instanceof Statement.Insert insert
                        && insert.columns().isEmpty()
                        && session.catalog()
                                        .keyspace(chosen.getFirst().keyspace())
                                        .findTable(insert.table().name().name())
                                instanceof Table table
                ? Printer.print(InsertPlan.withColumnList(insert, table))
                : typed.sql();
        List<ShardQuery> queries = chosen.stream()
                .map(shard -> new ShardQuery(shard, sql, locking))
                .toList();
        return runOnShards(
                statement,
                facts,
                writes,
                shards -> InsertIds.follow(
                        statement,
                        facts,
                        session,
                        () -> Results.concatenate(writes ? shards.writeReturning(queries) : shards.read(queries))));
    }

    private Reply runOnShards(
            Statement statement, StatementFacts facts, boolean writes, Function<StatementShards, Reply> work) {
        return session.link.run(
                writes,
                session.diagnostics,
                writes ? shards -> upkeep.write(statement, facts, shards, () -> work.apply(shards)) : work);
    }

    /** MariaDB lets a DELETE go on, and an UPDATE whose rows it too must find before it changes any. */
    private boolean abortsIfStrict(Statement statement, Plan plan) {
        return switch (statement) {
            case Statement.Insert insert -> !insert.modifiers().ignore();
            case Statement.Update update ->
                !update.modifiers().ignore()
                        && !(session.dialect.isMariaDb()
                                && plan instanceof Plan.Write(KeyedWrite write)
                                && !write.joined()
                                && (!update.orderBy().isEmpty()
                                        || write.changes().getFirst().changesIdentity()));
            case Statement.Delete delete -> !delete.modifiers().ignore() && !session.dialect.isMariaDb();
            default -> false;
        };
    }

    /** Vitess plans nothing for a session on chosen shards. */
    void refuseAsVitess(Statement statement, @Nullable String text) {
        if (session.compatibility != null && session.target.destination() == null) {
            VitessCompatibility.enforce(
                    statement, text, context(Store.ROW, ColumnCatalog.EMPTY), session.compatibility);
        }
    }

    private PlanContext context(Store store, ColumnCatalog columns) {
        Target target = session.target;
        return new PlanContext(
                session.catalog(),
                target.keyspace(),
                target.tabletType(),
                session.dialect,
                new ServerDescriber(session.link),
                session.planner,
                store,
                columns);
    }

    private Plan plan(ParsedStatement typed, PlanContext context) {
        Statement statement = typed.statement();
        if (statement instanceof Statement.Vexplain vexplain && vexplain.kind() == Statement.Vexplain.Kind.PLAN) {
            return VitessCompatibility.explain(
                    vexplain,
                    typed.sql(),
                    context,
                    Objects.requireNonNullElse(session.compatibility, VitessVersion.LATEST));
        }
        Directives directives = Directives.of(statement);
        Function<PlanContext, Plan> planning = chosen -> Planner.plan(statement, typed.sql(), chosen);
        if (directives.isSet("SKIP_QUERY_PLAN_CACHE")
                || GatewayVariables.number("skip_query_plan_cache", session, 0) != 0
                || statement instanceof Statement.Insert) {
            return planning.apply(context);
        }
        return typed.sql().length() > PlanCache.MAX_STATEMENT_LENGTH
                ? planning.apply(context)
                : session.services.plans.get(
                        typed, context, session.link.settings().variables(), planning);
    }

    static boolean isWrite(Statement statement) {
        return statement instanceof Statement.Insert
                || statement instanceof Statement.Update
                || statement instanceof Statement.Delete
                || statement instanceof Statement.NextValues;
    }
}
