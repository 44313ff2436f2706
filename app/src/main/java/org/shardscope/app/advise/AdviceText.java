package org.shardscope.app.advise;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Function;
import org.shardscope.app.advise.ShardingAdvice.Option;
import org.shardscope.app.advise.ShardingAdvice.TableLine;
import org.shardscope.app.advise.routing.Reach;
import org.shardscope.app.advise.routing.ReachReport.Offender;
import org.shardscope.app.advise.routing.Statements.LeftOut;
import org.shardscope.app.ui.Words;

/** Advice for a terminal. {@code top} is how many entries of a list are shown. */
public record AdviceText(PrintWriter out, int top) {
    private static final int STATEMENT_WIDTH = 160;

    void print(ShardingAdvice advice) {
        out.println(advice.summary());
        advice.current().ifPresent(current -> option(current.title(), current, true));
        for (int i = 0; i < advice.proposals().size(); i++) {
            Option proposal = advice.proposals().get(i);
            option((i == 0 ? "Best: " : "Alternative: ") + proposal.title(), proposal, i == 0);
        }
        list("Not routed", advice.statements().leftOut(), AdviceText::leftOut);
        notes(advice);
    }

    /** The first option, which a cluster is made with: how the workload routes, the keys and every caution. */
    public static String chosen(ShardingAdvice advice) {
        StringWriter text = new StringWriter();
        AdviceText writer = new AdviceText(new PrintWriter(text), Integer.MAX_VALUE);
        Option option = advice.options().getFirst();
        if (!advice.statements().routable().isEmpty()) {
            writer.out.println(advice.summary());
            writer.shares(option.title(), option);
        }
        writer.keys(option);
        writer.cautions(option);
        writer.notes(advice);
        return text.toString().stripTrailing();
    }

    private void notes(ShardingAdvice advice) {
        if (!advice.notes().isEmpty()) {
            out.println();
            advice.notes().forEach(note -> out.println("Note: " + note));
        }
    }

    private void option(String title, Option option, boolean inFull) {
        shares(title, option);
        if (inFull) {
            keys(option);
            list("  Worst statements", option.report().offenders(), AdviceText::offender);
            cautions(option);
        }
    }

    private void shares(String title, Option option) {
        out.printf("%n%s%n", title);
        for (Reach reach : Reach.values()) {
            out.printf("  %6s  %s%n", ShardingAdvice.percent(option.report().share(reach)), reach.title());
        }
    }

    private void keys(Option option) {
        int width = option.tables().stream()
                .mapToInt(line -> line.table().length())
                .max()
                .orElse(1);
        out.printf("%n  Sharding keys%n");
        for (TableLine line : option.tables()) {
            out.println(
                    "    " + line.table() + " ".repeat(width + 2 - line.table().length()) + line.key()
                            + (line.lookups().isEmpty() ? "" : ", with a lookup on " + line.lookups())
                            + (line.spread().isEmpty() ? "" : "  [" + line.spread() + "]"));
        }
    }

    private void cautions(Option option) {
        list("  Unlike one server", option.cautions(), caution -> "    " + caution);
    }

    private <T> void list(String title, List<T> entries, Function<T, String> text) {
        if (!entries.isEmpty()) {
            out.printf("%n%s%n", title);
            entries.stream().limit(top).map(text).forEach(out::println);
            if (entries.size() > top) {
                out.println("    and " + (entries.size() - top) + " more (see --top)");
            }
        }
    }

    private static String offender(Offender offender) {
        return "    %6s  %s. %s%n            %s"
                .formatted(
                        ShardingAdvice.percent(offender.share()),
                        offender.route().reach().title(),
                        oneLine(offender.route().why()),
                        oneLine(offender.statement()));
    }

    private static String leftOut(LeftOut entry) {
        long line = entry.kind().line();
        return "  %s%s: %s%n    %s"
                .formatted(
                        Words.count(entry.kind().executions(), "time"),
                        line > 0 ? ", from line " + line : "",
                        oneLine(entry.reason()),
                        oneLine(entry.kind().text()));
    }

    /** A log can hold anything, and none of it may reach a terminal as a control character. */
    private static String oneLine(String text) {
        String shown = text.length() > STATEMENT_WIDTH ? text.substring(0, STATEMENT_WIDTH) + " ..." : text;
        return shown.replaceAll("\\p{Cc}", " ");
    }
}
