package org.shardscope.app.advise.routing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.shardscope.app.advise.workload.LiveWorkload;
import org.shardscope.app.advise.workload.Workload;
import org.shardscope.app.advise.workload.Workload.Kind;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * A workload sorted into what can be routed and what cannot. Every execution is in exactly one part.
 *
 * @param routable the most frequent first
 * @param withoutTables executions such as COMMIT, SET and DDL, which no sharding key affects
 */
public record Statements(Workload workload, List<Routable> routable, List<LeftOut> leftOut, long withoutTables) {
    public record Routable(Kind kind, List<Statement> samples, KeyCandidates usage) {
        public long executions() {
            return kind.executions();
        }

        /** Its executions, where those of a migration or a bulk load count for little. */
        public double weight() {
            return kind.executions() - kind.oneOff() + (kind.oneOff() > 0 ? 0.1 : 0);
        }

        public boolean writes() {
            return !(samples.getFirst() instanceof Query);
        }
    }

    /** A kind that is not {@code unparsed} was parsed, and does not fit the schema. */
    public record LeftOut(Kind kind, boolean unparsed, String reason) {}

    public static Statements of(Workload workload, AdvisedSchema database) {
        PlanContext context = database.under(VSchema.UNSHARDED);
        SchemaSpelling localizer = new SchemaSpelling(database);
        List<Routable> routable = new ArrayList<>();
        List<LeftOut> leftOut = new ArrayList<>();
        long withoutTables = 0;
        for (Kind kind : workload.kinds()) {
            stopIfCancelled();
            List<Statement> samples = new ArrayList<>();
            try {
                for (String sample : kind.samples()) {
                    Statement parsed = Parser.parse(Placeholders.fill(sample, Map.of()), context.dialect());
                    samples.add(localizer.localize(parsed, sample.startsWith(LiveWorkload.FROM_DIGEST)));
                }
                if (samples.getFirst() instanceof Statement.CallProcedure) {
                    throw SqlError.general("The statements inside a stored procedure cannot be seen");
                }
                KeyCandidates usage = KeyCandidates.of(samples.getFirst(), context);
                if (usage.tables().isEmpty()) {
                    withoutTables += kind.executions();
                } else {
                    routable.add(new Routable(kind, samples, usage));
                }
            } catch (SqlError e) {
                leftOut.add(new LeftOut(kind, samples.size() < kind.samples().size(), reason(e, kind, context)));
            }
        }
        return new Statements(workload, routable, leftOut, withoutTables);
    }

    /** A syntax error quotes its statement, so it is taken from the text that has no values, where that fails too. */
    private static String reason(SqlError error, Kind kind, PlanContext context) {
        if (!error.is(ErrorCode.SYNTAX)) {
            return String.valueOf(error.getMessage());
        }
        try {
            var _ = Parser.parse(kind.text(), context.dialect());
            return "Syntax error in a value";
        } catch (SqlError masked) {
            return masked.near().map(near -> "Syntax error near '" + near + "'").orElse(masked.getMessage());
        }
    }

    /** Interrupting the thread ends any long step of the advisor. */
    public static void stopIfCancelled() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException();
        }
    }

    public long routableExecutions() {
        return routable.stream().mapToLong(Routable::executions).sum();
    }

    public double routableWeight() {
        return routable.stream().mapToDouble(Routable::weight).sum();
    }

    public long leftOutExecutions(boolean unparsed) {
        return leftOut.stream()
                .filter(entry -> entry.unparsed() == unparsed)
                .mapToLong(entry -> entry.kind().executions())
                .sum();
    }
}
