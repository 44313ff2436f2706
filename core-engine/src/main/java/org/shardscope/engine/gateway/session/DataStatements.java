package org.shardscope.engine.gateway.session;

import java.util.List;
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
import org.shardscope.engine.gateway.shard.ServerDescriber;
import org.shardscope.engine.plan.Plan;
import org.shardscope.engine.plan.Planner;
import org.shardscope.engine.plan.context.ColumnCatalog;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.plan.write.InsertPlan;
import org.shardscope.engine.sql.Directives;
import org.shardscope.engine.sql.Locking;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.tablet.query.PlanType;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Results;
import org.shardscope.engine.wire.Row;

/** Sends a query or a write on its way: to the planner, to the shards that the client chose, or to any one server. */
final class DataStatements {
    private final SessionState session;

    DataStatements(SessionState session) {
        this.session = session;
    }

    /** {@code typed} is the statement as the client wrote it, or null if the tree has since changed. */
    Reply run(Statement original, @Nullable ParsedStatement typed) {
        StatementFacts facts = typed == null ? new StatementFacts(original) : typed.facts();
        if (facts.hasParameters) {
            throw new SqlError(
                    ErrorCode.SYNTAX, "You have an error in your SQL syntax: '?' belongs in a prepared statement");
        }
        Statement statement =
                SessionValues.mayChange(facts, session) ? new SessionValues(session).statement(original) : original;
        ParsedStatement text = statement.equals(original) ? typed : null;
        if (facts.hasSideEffects() && !(isWrite(statement) && facts.onlySetsInsertId())) {
            return new SideEffects(session).run(statement, facts);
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
            return onOneServer(
                    SystemSchema.keyspaceFor(statement, session),
                    Printer.print(new SystemSchema(session.dialect).statement(statement)));
        }
        Reply reply = onTables(statement, text, facts);
        if (reply instanceof Ok ok
                && ok.lastInsertId() != 0
                && (facts.setsInsertId || InsertIds.wasGenerated(statement, ok, session))) {
            session.lastInsertId = ok.lastInsertId();
        }
        return reply;
    }

    /** The columns that a prepared statement will give; none if no one server can tell, which clients allow. */
    List<ColumnDefinition> describe(Statement statement) {
        if (!(statement instanceof Query) && !isWrite(statement)) {
            return List.of();
        }
        StatementFacts facts = new StatementFacts(statement);
        String keyspace = session.anyKeyspace();
        boolean elsewhere = facts.tables.stream()
                .anyMatch(table -> table.schema() != null && !table.schema().equals(keyspace));
        if (elsewhere
                || !session.catalog().routingRules().targets().isEmpty()
                || (session.target.keyspace() == null && !facts.tables.isEmpty())) {
            return List.of();
        }
        String sql = Printer.print(new SessionValues(session).statement(statement));
        return new ServerDescriber(session.link).describe(keyspace, sql);
    }

    /** The plan of one shard, for the statement as the client wrote it. */
    Reply explain(Statement.Explain explain) {
        if (explain.options().contains("analyze")
                && (isWrite(explain.statement()) || session.chosenShards().size() != 1)) {
            throw SqlError.unsupported(
                    "EXPLAIN ANALYZE but for a query on one shard. Use VEXPLAIN TRACE, or USE `keyspace:shard`");
        }
        String sql = Printer.print(new SessionValues(session).statement(explain));
        String keyspace = new StatementFacts(explain.statement())
                .tables.stream()
                        .map(TableName::schema)
                        .filter(schema -> schema != null && session.catalog().findKeyspace(schema) != null)
                        .findFirst()
                        .orElse(session.anyKeyspace());
        return session.onOneShard(keyspace, sql, PlanType.OTHER_READ);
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
                return session.link.run(writes, session.diagnostics, shards -> {
                    if (plan instanceof Plan.Read read && read.plan().work() != ReadPlan.Work.READS_CLOCK) {
                        shards.ignoreClock();
                    }
                    return session.services.executor.execute(plan, shards);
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
        return session.link.run(
                writes,
                session.diagnostics,
                shards -> Results.concatenate(writes ? shards.writeReturning(queries) : shards.read(queries)));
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
        Directives directives = Directives.of(statement);
        Supplier<Plan> planning = () -> Planner.plan(statement, typed.sql(), context);
        if (directives.isSet("SKIP_QUERY_PLAN_CACHE")
                || GatewayVariables.number("skip_query_plan_cache", session, 0) != 0
                || statement instanceof Statement.Insert) {
            return planning.get();
        }
        return typed.sql().length() > PlanCache.MAX_STATEMENT_LENGTH
                ? planning.get()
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
