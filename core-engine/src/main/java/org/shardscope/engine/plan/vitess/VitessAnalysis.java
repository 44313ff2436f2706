package org.shardscope.engine.plan.vitess;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Delete;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.sql.Statement.Update;
import org.shardscope.engine.value.SqlError;

/** Foretells what Vitess, with its default flags and MySQL 8 servers, does with a statement. It asks no server. */
public final class VitessAnalysis {
    private VitessAnalysis() {}

    /**
     * Either refusals or possible differences, the gravest first. There is no finding for what one server would reject
     * too, such as an unknown table.
     *
     * @param text the statement as typed, if known, for syntax that leaves no trace in the tree
     */
    public static List<VitessFinding> of(
            Statement statement, @Nullable String text, PlanContext context, VitessVersion version) {
        Forecast forecast = new Forecast(context, version);
        try {
            check(statement, text, forecast);
        } catch (SqlError invalid) {
            // What was found before the statement proved wrong still holds.
        }
        return forecast.findings();
    }

    static void check(Statement statement, @Nullable String text, Forecast forecast) {
        SyntaxRules.check(statement, text == null ? Printer.print(statement) : text, forecast);
        switch (statement) {
            case Query query -> QueryRules.check(query, forecast);
            case Insert insert -> new InsertRules(insert, forecast).check();
            case Update update -> ChangeRules.check(update, forecast);
            case Delete delete -> ChangeRules.check(delete, forecast);
            default -> new SessionRules(forecast).check(statement);
        }
    }

    /** Puts findings on a plan's root, one a line under the key of their kind. */
    public static PlanDescription mark(PlanDescription root, List<VitessFinding> findings) {
        for (VitessFinding.Kind kind : VitessFinding.Kind.values()) {
            root.with(
                    kind.planKey(),
                    findings.stream()
                            .filter(finding -> finding.kind() == kind)
                            .map(VitessFinding::toString)
                            .collect(Collectors.joining("\n")));
        }
        return root;
    }
}
