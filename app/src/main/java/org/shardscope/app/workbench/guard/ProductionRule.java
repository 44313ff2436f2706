package org.shardscope.app.workbench.guard;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.sqltext.ReadOnlyRule;
import org.shardscope.engine.sql.AlterVSchema;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.LoadData;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;

/** Finds the statements that can destroy much at once. */
public final class ProductionRule {
    private static final Set<ObjectKind> ROUTINES =
            Set.of(ObjectKind.PROCEDURE, ObjectKind.FUNCTION, ObjectKind.TRIGGER);
    private static final Optional<String> UNSEEN = Optional.of("What EXECUTE runs cannot be checked.");

    private ProductionRule() {}

    /** What makes the statement worth a question, as a sentence. */
    public static Optional<String> danger(ParsedSql parsed) {
        return parsed.tree().map(tree -> statement(tree, parsed)).orElseGet(() -> unread(parsed));
    }

    /** Whether it changes a table in a way that may copy or lock it, and that a cluster could do online. */
    public static boolean altersTable(ParsedSql parsed) {
        return parsed.tree()
                .map(tree -> tree instanceof Statement.Ddl ddl
                        && (ddl.kind() == ObjectKind.INDEX
                                || (ddl.kind() == ObjectKind.TABLE && ddl.action() == Statement.Ddl.Action.ALTER)))
                .orElse(parsed.key(0).equals("alter") && parsed.has("table"));
    }

    private static Optional<String> statement(Statement statement, ParsedSql parsed) {
        return switch (statement) {
            case Statement.Update update -> everyRow("UPDATE", update.where());
            case Statement.Delete delete -> everyRow("DELETE", delete.where());
            case Statement.Explain explain
            when explain.options().contains("analyze") -> statement(explain.statement(), parsed);
            case Statement.Vexplain vexplain
            when ReadOnlyRule.executes(vexplain) -> statement(vexplain.statement(), parsed);
            case Statement.Ddl ddl -> definition(ddl, parsed);
            case Statement.WithVariables scoped -> statement(scoped.statement(), parsed);
            case Statement.Execute _ -> UNSEEN;
            case AlterVSchema _, LoadData _ -> unread(parsed);
            case Statement.Maintenance _ -> removal(parsed);
            case Statement.Other other ->
                switch (other.keyword()) {
                    case "execute" -> UNSEEN;
                    case "grant", "revoke" -> Optional.empty();
                    default -> parsed.wrapped().map(ProductionRule::danger).orElseGet(() -> unread(parsed));
                };
            default -> Optional.empty();
        };
    }

    private static Optional<String> definition(Statement.Ddl ddl, ParsedSql parsed) {
        if (ddl.action() == Statement.Ddl.Action.CREATE_OR_REPLACE
                && Set.of(ObjectKind.TABLE, ObjectKind.DATABASE, ObjectKind.SEQUENCE)
                        .contains(ddl.kind())) {
            return Optional.of("CREATE OR REPLACE drops the " + ddl.kind() + " first.");
        }
        if (ddl.kind() == ObjectKind.EVENT) {
            return unread(parsed);
        }
        // Defining a routine runs none of its body.
        return ROUTINES.contains(ddl.kind()) && ddl.action() != Statement.Ddl.Action.DROP
                ? Optional.empty()
                : removal(parsed);
    }

    private static Optional<String> everyRow(String verb, @Nullable Expression where) {
        if (where == null) {
            return Optional.of("This " + verb + " has no WHERE.");
        }
        return Rewriter.find(where, Expression.Column.class).isEmpty()
                ? Optional.of("The WHERE of this " + verb + " names no column.")
                : Optional.empty();
    }

    /** For what the parser cannot see into, the words alone decide. */
    private static Optional<String> unread(ParsedSql parsed) {
        return removal(parsed)
                .or(() -> Stream.of("update", "delete", "execute")
                        .filter(parsed::has)
                        .findFirst()
                        .map(verb ->
                                "The " + verb.toUpperCase(Locale.ROOT) + " in this statement could not be checked."));
    }

    private static Optional<String> removal(ParsedSql parsed) {
        for (int i = 0; i < parsed.lexemes().size(); i++) {
            if (parsed.key(i).equals("drop")) {
                return Optional.of("DROP cannot be rolled back.");
            }
            if (parsed.key(i).equals("truncate") && !parsed.key(i + 1).equals("(")) {
                return Optional.of("TRUNCATE cannot be rolled back.");
            }
        }
        return Optional.empty();
    }
}
