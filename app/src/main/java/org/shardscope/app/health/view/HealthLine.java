package org.shardscope.app.health.view;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.health.HealthReport;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.check.HealthFinding;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;

/**
 * A row of the list: a finding, many of one check, or what was not checked or has passed.
 *
 * @param details for a row that is not one finding
 */
record HealthLine(
        String key, Status status, String subject, String text, List<HealthFinding> findings, List<String> details) {
    static final Status MUTED = new Status("Muted", Tone.NEUTRAL);
    private static final Status NOT_CHECKED = new Status("Not checked", Tone.NEUTRAL);

    /** More than this many alike are folded into one row. */
    private static final int MOST_APART = 3;

    Optional<HealthFinding> finding() {
        return details.isEmpty() ? findings.stream().findFirst() : Optional.empty();
    }

    boolean isFolded() {
        return !findings.isEmpty() && !details.isEmpty();
    }

    /** The worst first. {@code unfolded} has the keys of the folded rows that the user has opened. */
    static List<HealthLine> of(HealthReport report, Set<String> unfolded) {
        Map<String, String> titles =
                report.outcomes().stream().map(CheckOutcome::check).collect(toMap(HealthCheck::id, HealthCheck::title));
        List<HealthLine> lines = new ArrayList<>();
        add(lines, report.findings(), HealthLine::status, titles, unfolded);
        report.unchecked()
                .forEach((reasons, checks) -> lines.add(new HealthLine(
                        "unchecked " + checks.getFirst(),
                        NOT_CHECKED,
                        checks.size() == 1 ? checks.getFirst() : Words.count(checks.size(), "check"),
                        reasons.getFirst(),
                        List.of(),
                        checks.size() == 1
                                ? reasons
                                : Stream.of(reasons, List.of(""), checks)
                                        .flatMap(List::stream)
                                        .toList())));
        add(lines, report.muted(), _ -> MUTED, titles, unfolded);
        List<String> passed =
                report.passed().stream().map(outcome -> outcome.check().title()).toList();
        if (!passed.isEmpty()) {
            lines.add(new HealthLine(
                    "passed",
                    new Status("Passed", Tone.SUCCESS),
                    Words.count(passed.size(), "check"),
                    "Saw everything, and found nothing.",
                    List.of(),
                    passed));
        }
        return lines;
    }

    private static void add(
            List<HealthLine> lines,
            List<HealthFinding> findings,
            Function<HealthFinding, Status> status,
            Map<String, String> titles,
            Set<String> unfolded) {
        findings.stream()
                .collect(groupingBy(
                        finding -> status.apply(finding).text() + " " + finding.check(),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .forEach((key, alike) -> {
                    HealthFinding first = alike.getFirst();
                    if (alike.size() > MOST_APART && !unfolded.contains(key)) {
                        lines.add(new HealthLine(
                                key,
                                status.apply(first),
                                requireNonNull(titles.get(first.check())),
                                Words.count(alike.size(), "finding"),
                                alike,
                                alike.stream()
                                        .map(each -> each.subject() + ": " + each.message())
                                        .toList()));
                    } else {
                        alike.forEach(each -> lines.add(new HealthLine(
                                each.key(),
                                status.apply(each),
                                each.subject(),
                                each.message(),
                                List.of(each),
                                List.of())));
                    }
                });
    }

    private static Status status(HealthFinding finding) {
        return switch (finding.severity()) {
            case CRITICAL -> new Status("Critical", Tone.DANGER);
            case WARNING -> new Status("Warning", Tone.WARNING);
            case NOTE -> new Status("Note", Tone.ACCENT);
        };
    }
}
