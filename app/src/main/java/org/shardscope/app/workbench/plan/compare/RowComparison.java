package org.shardscope.app.workbench.plan.compare;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.Collator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.SqlResult.Rows;

/** Judges two results of one query. Only what the query fixes counts as a difference. */
final class RowComparison {
    private static final MathContext SUM_OF_DOUBLES = new MathContext(10);
    private static final int SHOWN_CHARS = 120;

    /** SUCCESS if the results agree, DANGER if one must be wrong, and WARNING if SQL may allow the difference. */
    record Verdict(Tone tone, String text) {}

    record Result(String planner, Rows rows) {}

    private final AllowedVariation freedom;
    private final Result first;
    private final Result second;
    private final Collator loose = Collator.getInstance(Locale.ROOT);

    private RowComparison(AllowedVariation freedom, Result first, Result second) {
        this.freedom = freedom;
        this.first = first;
        this.second = second;
        loose.setStrength(Collator.PRIMARY);
    }

    static Verdict of(AllowedVariation freedom, Result first, Result second) {
        return new RowComparison(freedom, first, second).verdict();
    }

    private Verdict verdict() {
        List<List<@Nullable String>> a = first.rows().rows();
        List<List<@Nullable String>> b = second.rows().rows();
        if (first.rows().columns().size() != second.rows().columns().size()) {
            return new Verdict(Tone.DANGER, "The results have different numbers of columns.");
        }
        String same = "Both gave the same " + Words.count(a.size(), "row");
        if (a.equals(b)) {
            return new Verdict(Tone.SUCCESS, same + (freedom.ordered() ? ", in the same order." : "."));
        }
        List<List<@Nullable String>> onlyFirst = minus(a, b);
        List<List<@Nullable String>> onlySecond = minus(b, a);
        if (onlyFirst.isEmpty() && onlySecond.isEmpty()) {
            return freedom.ordered()
                    ? ofOrder(same)
                    : new Verdict(Tone.SUCCESS, same + ". Their order differs, which without ORDER BY it may.");
        }
        String difference = "%s gave %s and %s gave %s. Only %s has (%s)."
                .formatted(
                        first.planner(),
                        Words.count(a.size(), "row"),
                        second.planner(),
                        Words.count(b.size(), "row"),
                        (onlyFirst.isEmpty() ? second : first).planner(),
                        show((onlyFirst.isEmpty() ? onlySecond : onlyFirst).getFirst()));
        return excuse(onlyFirst, onlySecond)
                .map(excuse -> new Verdict(Tone.WARNING, "The rows differ, but " + excuse + ". " + difference))
                .orElse(new Verdict(Tone.DANGER, "The rows differ: " + difference));
    }

    private Verdict ofOrder(String same) {
        if (freedom.keys().isEmpty()) {
            return new Verdict(
                    Tone.WARNING,
                    same
                            + ", in another order. Select the ORDER BY keys too, to see whether only ties changed places.");
        }
        if (keys(first).equals(keys(second))) {
            return new Verdict(Tone.SUCCESS, same + ". Only rows that tie in ORDER BY changed places.");
        }
        return keysMayTie()
                ? new Verdict(
                        Tone.WARNING, same + ". Their order differs only among keys that a collation may find equal.")
                : new Verdict(Tone.DANGER, same + ", in orders that ORDER BY does not both allow.");
    }

    private Optional<String> excuse(List<List<@Nullable String>> onlyFirst, List<List<@Nullable String>> onlySecond) {
        if (freedom.changing()) {
            return Optional.of("the statement calls a function whose value changes");
        }
        if (freedom.innerLimit()) {
            return Optional.of("a LIMIT in a subquery may be free to choose its rows");
        }
        if (onlyFirst.size() != onlySecond.size()) {
            return Optional.empty();
        }
        if (freedom.limited() && (freedom.keys().isEmpty() || (keysMayTie() && tieAtAnEnd(onlyFirst)))) {
            return Optional.of(
                    freedom.ordered()
                            ? "LIMIT may choose among rows that tie in ORDER BY"
                            : "LIMIT without ORDER BY may choose any");
        }
        if (freedom.merges() && minus(blur(onlyFirst), blur(onlySecond)).isEmpty()) {
            return Optional.of("only in the spelling that stands for a group, or the last digits of a sum");
        }
        return freedom.concatenates()
                ? Optional.of("an aggregate that lists values may do so in any order")
                : Optional.empty();
    }

    private boolean keysMayTie() {
        return blurKeys(first.rows().rows()).equals(blurKeys(second.rows().rows()));
    }

    private boolean tieAtAnEnd(List<List<@Nullable String>> rows) {
        List<List<@Nullable String>> all = blurKeys(first.rows().rows());
        return blurKeys(rows).stream()
                .allMatch(key -> key.equals(all.getLast()) || (freedom.skips() && key.equals(all.getFirst())));
    }

    private List<List<@Nullable String>> keys(Result result) {
        return result.rows().rows().stream().map(this::key).toList();
    }

    private List<List<@Nullable String>> blurKeys(List<List<@Nullable String>> rows) {
        return blur(rows).stream().map(this::key).toList();
    }

    private List<@Nullable String> key(List<@Nullable String> row) {
        List<@Nullable String> key = new ArrayList<>();
        freedom.keys().forEach(column -> key.add(row.get(column)));
        return key;
    }

    /** Without case, accents and the last digits of floating-point numbers. */
    private List<List<@Nullable String>> blur(List<List<@Nullable String>> rows) {
        List<List<@Nullable String>> blurred = new ArrayList<>();
        for (List<@Nullable String> row : rows) {
            List<@Nullable String> cells = new ArrayList<>();
            for (int i = 0; i < row.size(); i++) {
                String cell = row.get(i);
                cells.add(
                        cell == null ? null : blur(cell, first.rows().columns().get(i)));
            }
            blurred.add(cells);
        }
        return blurred;
    }

    private String blur(String cell, ResultColumn column) {
        if (column.type().matches("DOUBLE.*|FLOAT.*")) {
            return new BigDecimal(cell, SUM_OF_DOUBLES).stripTrailingZeros().toString();
        }
        return column.type().matches(".*(CHAR|TEXT)")
                ? HexFormat.of()
                        .formatHex(loose.getCollationKey(cell.stripTrailing()).toByteArray())
                : cell;
    }

    private static List<List<@Nullable String>> minus(
            List<List<@Nullable String>> rows, List<List<@Nullable String>> others) {
        Map<List<@Nullable String>, Integer> unmatched = new HashMap<>();
        others.forEach(row -> unmatched.merge(row, 1, Integer::sum));
        List<List<@Nullable String>> rest = new ArrayList<>();
        for (List<@Nullable String> row : rows) {
            if (unmatched.merge(row, -1, Integer::sum) < 0) {
                rest.add(row);
            }
        }
        return rest;
    }

    private static String show(List<@Nullable String> row) {
        String text = row.stream().map(cell -> cell == null ? "NULL" : cell).collect(Collectors.joining(", "));
        return text.length() > SHOWN_CHARS ? text.substring(0, SHOWN_CHARS) + "…" : text;
    }
}
