package org.shardscope.app.health;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.app.health.check.Severity.NOTE;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthFinding;
import org.shardscope.app.health.check.Severity;
import org.shardscope.app.ui.Words;

/** The outcomes of some checks, for people and for scripts. */
public record HealthReport(List<CheckOutcome> outcomes, Predicate<HealthFinding> isMuted) {
    private static final int MOST_IN_TEXT = 10;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Those that are not muted, the worst first. */
    public List<HealthFinding> findings() {
        return all().filter(isMuted.negate()).toList();
    }

    public List<HealthFinding> muted() {
        return all().filter(isMuted).toList();
    }

    private Stream<HealthFinding> all() {
        return outcomes.stream()
                .flatMap(outcome -> outcome.findings().stream().sorted(Comparator.comparing(HealthFinding::subject)))
                .sorted(Comparator.comparing(HealthFinding::severity));
    }

    /** Only a check that has looked at everything, and found nothing. */
    public List<CheckOutcome> passed() {
        return outcomes.stream()
                .filter(outcome ->
                        outcome.findings().isEmpty() && outcome.unchecked().isEmpty())
                .toList();
    }

    private List<CheckOutcome> incomplete() {
        return outcomes.stream()
                .filter(outcome -> !outcome.unchecked().isEmpty())
                .toList();
    }

    public boolean needsAttention() {
        return findings().stream().anyMatch(finding -> finding.severity() != NOTE);
    }

    public String summary() {
        Map<Severity, Long> counts =
                findings().stream().collect(groupingBy(HealthFinding::severity, TreeMap::new, Collectors.counting()));
        List<String> parts = new ArrayList<>();
        counts.forEach((severity, count) ->
                parts.add(severity == CRITICAL ? Words.whole(count) + " critical" : Words.count(count, severity.id())));
        if (!muted().isEmpty()) {
            parts.add(Words.whole(muted().size()) + " muted");
        }
        return "%s. %d of %s passed%s."
                .formatted(
                        parts.isEmpty() ? "Nothing found" : String.join(", ", parts),
                        passed().size(),
                        Words.count(outcomes.size(), "check"),
                        incomplete().isEmpty() ? "" : ", and " + incomplete().size() + " did not see everything");
    }

    /** The titles of the incomplete checks, by their reasons. */
    public Map<List<String>, List<String>> unchecked() {
        return incomplete().stream()
                .collect(groupingBy(
                        HealthReport::reasons,
                        LinkedHashMap::new,
                        Collectors.mapping(outcome -> outcome.check().title(), Collectors.toList())));
    }

    /** A line for each reason, with what it goes for. */
    private static List<String> reasons(CheckOutcome outcome) {
        Map<String, List<String>> subjects = new LinkedHashMap<>();
        outcome.unchecked()
                .forEach(each -> subjects.computeIfAbsent(each.reason(), _ -> new ArrayList<>())
                        .add(each.subject()));
        return subjects.entrySet().stream()
                .map(same -> (same.getValue().contains("") ? "" : Words.list(same.getValue()) + ": ") + same.getKey())
                .toList();
    }

    /** It cuts long lists and scripts short, which {@link #json} does not. */
    public String text() {
        List<String> lines = new ArrayList<>();
        Multiset<String> shown = HashMultiset.create();
        for (HealthFinding finding : findings()) {
            if (shown.add(finding.check(), 1) < MOST_IN_TEXT) {
                lines.add("%s  %s  [%s]".formatted(finding.severity(), finding.subject(), finding.check()));
                lines.add("  " + finding.wholeMessage());
                finding.evidence().stream().limit(MOST_IN_TEXT).forEach(line -> lines.add("    " + line));
                lines.add("  Fix: " + finding.fix().advice() + place(finding.fix()));
                if (finding.fix() instanceof Fix.Draft draft) {
                    (draft.statements().size() <= MOST_IN_TEXT
                                    ? Stream.concat(
                                            Stream.of(Fix.Draft.use(draft.keyspace())), draft.statements().stream())
                                    : Stream.of("The script is long: --format json has it."))
                            .forEach(line -> lines.add("    " + line));
                }
                lines.add("");
            }
        }
        shown.forEachEntry((check, count) -> {
            if (count > MOST_IN_TEXT) {
                lines.add("%s more of [%s]: --format json lists all."
                        .formatted(Words.whole(count - MOST_IN_TEXT), check));
                lines.add("");
            }
        });
        unchecked().forEach((reasons, titles) -> {
            lines.add("NOT CHECKED  " + String.join("; ", titles));
            reasons.forEach(reason -> lines.add("  " + reason));
            lines.add("");
        });
        lines.add(summary());
        return lines.stream().map(Escapes::escapeInvisible).collect(joining("\n", "", "\n"));
    }

    private static String place(Fix fix) {
        return fix instanceof Fix.Visit visit
                ? " (" + visit.place().title() + (visit.tab().isEmpty() ? "" : " > " + visit.tab()) + ")"
                : "";
    }

    public String json() {
        ObjectNode root = JSON.createObjectNode();
        addTo(root.putArray("findings"), findings());
        addTo(root.putArray("muted"), muted());
        ArrayNode unchecked = root.putArray("notChecked");
        outcomes.forEach(outcome -> outcome.unchecked()
                .forEach(each -> unchecked
                        .addObject()
                        .put("check", outcome.check().id())
                        .put("subject", Strings.emptyToNull(each.subject()))
                        .put("reason", each.reason())));
        ArrayNode passed = root.putArray("passed");
        passed().forEach(outcome -> passed.add(outcome.check().id()));
        return root.toPrettyString() + "\n";
    }

    private static void addTo(ArrayNode array, List<HealthFinding> findings) {
        for (HealthFinding finding : findings) {
            ObjectNode entry = array.addObject()
                    .put("check", finding.check())
                    .put("severity", finding.severity().id())
                    .put("subject", finding.subject())
                    .put("message", finding.wholeMessage())
                    .put(
                            "fix",
                            finding.fix() instanceof Fix.Draft draft
                                    ? draft.script()
                                    : finding.fix().advice() + place(finding.fix()))
                    .put("fixIsSql", finding.fix() instanceof Fix.Draft);
            finding.evidence().forEach(entry.putArray("evidence")::add);
        }
    }
}
