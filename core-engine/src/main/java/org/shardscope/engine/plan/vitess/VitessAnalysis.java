package org.shardscope.engine.plan.vitess;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.bind.Binder;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;

/** Foretells what Vitess, with its default flags, does with a statement. It asks no server. */
public final class VitessAnalysis {
    private VitessAnalysis() {}

    /**
     * Refusals come first. There is no finding for what one server would reject too, such as an unknown table.
     *
     * @param text the statement as typed, if known, for syntax that leaves no trace in the tree
     */
    public static List<VitessFinding> of(
            Statement statement, @Nullable String text, PlanContext context, VitessVersion version) {
        try {
            String what =
                    switch (statement) {
                        case Query query -> VitessLimits.refusal(query, Binder.bind(query, context), context);
                        case Statement.Insert insert
                        when insert.replace()
                                && table(insert.table().name(), context).kind() == Table.Kind.ORDINARY ->
                            "REPLACE into a sharded table";
                        case Statement.Update update
                        when update.tables().getFirst() instanceof TableExpression.Table first
                                && table(first.name(), context) instanceof Table table
                                && table.kind() == Table.Kind.ORDINARY
                                && update.assignments().stream()
                                        .anyMatch(set -> table.primaryVindex()
                                                        .indexOf(set.column().name())
                                                >= 0) -> "an UPDATE of the sharding key";
                        default -> null;
                    };
            return what == null
                    ? List.of()
                    : List.of(new VitessFinding(
                            VitessFinding.Kind.REFUSED,
                            "unsupported",
                            "Vitess refuses " + what + ".",
                            "Rewrite the statement without it."));
        } catch (SqlError invalid) {
            return List.of();
        }
    }

    private static Table table(TableName name, PlanContext context) {
        return context.catalog().findTable(name.schema(), name.name(), context.keyspace());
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
