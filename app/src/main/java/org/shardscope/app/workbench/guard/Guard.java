package org.shardscope.app.workbench.guard;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.text.ParsedSql;
import org.shardscope.app.workbench.text.SqlStatement;
import org.shardscope.engine.sql.Statement;

/** Applies a connection's rules to statements. Calls block while the user is asked, so they belong in the background. */
public final class Guard {
    private static final int LISTED = 5;

    private final ClusterConnection connection;
    private final Predicate<Question> ask;

    public Guard(ClusterConnection connection, Predicate<Question> ask) {
        this.connection = connection;
        this.ask = ask;
    }

    public static Guard asking(ScreenContext context) {
        return new Guard(
                context.connection(),
                question -> CompletableFuture.supplyAsync(
                                () -> context.dialogs().confirm(question),
                                context.tasks().foreground())
                        .join());
    }

    public static void requireRead(ParsedSql statement) throws NotSent {
        Optional<String> objection = ReadOnlyRule.objection(statement);
        if (objection.isPresent()) {
            throw new NotSent(
                    "This connection is read-only, and the statement was refused because " + objection.get() + ".");
        }
    }

    /** On production, asks once about all the dangerous statements among these. */
    public void confirm(Stream<ParsedSql> statements, String target) throws NotSent {
        if (!connection.production()) {
            return;
        }
        List<String> dangers = dangers(statements.iterator(), target);
        if (dangers.isEmpty()) {
            return;
        }
        String detail = dangers.stream().limit(LISTED).collect(joining("\n\n"))
                + (dangers.size() > LISTED ? "\n\nAnd " + Words.number(dangers.size() - LISTED, 0) + " more." : "");
        String title = dangers.size() == 1
                ? "Run this on production?"
                : "Run these " + Words.count(dangers.size(), "statement") + " on production?";
        if (!ask.test(connection.question(title, detail, "Run"))) {
            throw new NotSent("You chose not to run it.");
        }
    }

    /** Each names the target that it will meet, which a USE before it changes. */
    private static List<String> dangers(Iterator<ParsedSql> statements, String firstTarget) {
        List<String> dangers = new ArrayList<>();
        String target = firstTarget;
        while (statements.hasNext()) {
            ParsedSql parsed = statements.next();
            if (parsed.tree().orElse(null) instanceof Statement.Use use) {
                target = use.target();
            }
            String where = target.isEmpty() ? "" : " Target: " + target;
            ProductionRule.danger(parsed)
                    .ifPresent(danger -> dangers.add(SqlStatement.summary(parsed.sql(), 120) + "\n" + danger + where));
        }
        return dangers;
    }
}
