package org.shardscope.app.workbench.guard;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.text.SqlStatement;
import org.shardscope.client.sql.NotSent;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Statement;

/** Asks before dangerous statements run on production. Calls block while the user is asked, so they belong in the background. */
public final class ProductionGuard {
    private static final int LISTED = 5;
    private static final List<String> ONLINE_STRATEGIES = List.of("vitess", "online", "gh-ost", "pt-osc");
    private static final String DIRECT_ALTER =
            "Run directly, it may block writes to the table, and make replicas lag, until it ends.";

    private final ClusterConnection connection;
    private final Function<Inquiry, Consent> ask;

    /** {@code offersOnline}: the statements change tables directly, and could do so online. */
    public record Inquiry(Question question, boolean offersOnline) {}

    /** Reads the session's {@code ddl_strategy}. */
    @FunctionalInterface
    public interface StrategySource {
        String read() throws SqlFailure;
    }

    public ProductionGuard(ClusterConnection connection, Function<Inquiry, Consent> ask) {
        this.connection = connection;
        this.ask = ask;
    }

    public static ProductionGuard asking(ScreenContext context) {
        return new ProductionGuard(context.connection(), inquiry -> {
            CompletableFuture<Consent> answer = new CompletableFuture<>();
            context.tasks().foreground().execute(() -> {
                if (inquiry.offersOnline()) {
                    context.dialogs().propose(new OnlineOffer(inquiry.question(), answer));
                } else {
                    answer.complete(
                            context.dialogs().confirm(inquiry.question()) ? Consent.AS_WRITTEN : Consent.DECLINED);
                }
            });
            return answer.join();
        });
    }

    /** On production, asks once about all the dangerous statements among these. Never returns {@code DECLINED}. */
    public Consent confirm(Stream<ParsedSql> statements, String target, StrategySource strategy) throws SqlFailure {
        if (!connection.production()) {
            return Consent.AS_WRITTEN;
        }
        Survey survey = new Survey(target, strategy);
        for (Iterator<ParsedSql> each = statements.iterator(); each.hasNext(); ) {
            survey.add(each.next());
        }
        List<String> dangers = survey.dangers;
        if (dangers.isEmpty()) {
            return Consent.AS_WRITTEN;
        }
        boolean couldBeOnline =
                survey.altersDirectly && connection.capabilities().sharded();
        String detail = dangers.stream().limit(LISTED).collect(joining("\n\n"))
                + (dangers.size() > LISTED ? "\n\nAnd " + Words.number(dangers.size() - LISTED, 0) + " more." : "")
                + (couldBeOnline && !survey.onlyAlters
                        ? "\n\nTo change a table online, run its statement alone: the others would not wait for it."
                        : "");
        String title = dangers.size() == 1
                ? "Run this on production?"
                : "Run these " + Words.count(dangers.size(), "statement") + " on production?";
        Consent consent =
                ask.apply(new Inquiry(connection.question(title, detail, "Run"), couldBeOnline && survey.onlyAlters));
        if (consent == Consent.DECLINED) {
            throw new NotSent("You chose not to run it.");
        }
        return consent;
    }

    /** Goes through a script, with the target and the strategy that each statement will meet. */
    private final class Survey {
        private final List<String> dangers = new ArrayList<>();
        private String target;
        private StrategySource strategy;
        private boolean altersDirectly;
        private boolean onlyAlters = true;

        Survey(String target, StrategySource strategy) {
            this.target = target;
            this.strategy = strategy;
        }

        void add(ParsedSql parsed) throws SqlFailure {
            if (parsed.tree().orElse(null) instanceof Statement.Use use) {
                target = use.target();
                return;
            }
            if (parsed.tree().orElse(null) instanceof Statement.SetVariables set) {
                for (Statement.Setting setting : set.settings()) {
                    if (setting instanceof Statement.Setting.Variable(var variable, var value)
                            && variable.name().equals("ddl_strategy")) {
                        strategy = () -> value instanceof Expression.Literal literal ? literal.value() : "";
                    }
                }
            }
            boolean alters = ProductionRule.altersTable(parsed);
            boolean direct = alters && !isOnline();
            altersDirectly |= direct;
            onlyAlters &= alters;
            String danger = Stream.concat(
                            ProductionRule.danger(parsed).stream(),
                            Stream.of(DIRECT_ALTER).filter(_ -> direct))
                    .collect(joining(" "));
            if (!danger.isEmpty()) {
                dangers.add(SqlStatement.summary(parsed.sql(), 120) + "\n" + danger
                        + (target.isEmpty() ? "" : " Target: " + target));
            }
        }

        private boolean isOnline() throws SqlFailure {
            if (!connection.capabilities().sharded()) {
                return false;
            }
            String name = strategy.read();
            strategy = () -> name;
            return ONLINE_STRATEGIES.stream().anyMatch(name.strip().toLowerCase(Locale.ROOT)::startsWith);
        }
    }
}
