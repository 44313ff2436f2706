package org.shardscope.app.check;

import java.util.List;
import java.util.Set;
import org.shardscope.app.ui.Words;
import org.shardscope.engine.plan.check.CheckReport;
import org.shardscope.engine.plan.check.CheckReport.Entry;
import org.shardscope.engine.plan.check.CheckReport.Issue;
import org.shardscope.engine.plan.check.CheckReport.Verdict;

/** A report, and which of its findings fail the check. */
public record CheckVerdicts(CheckReport report, Set<Baseline.Accepted> accepted, Set<Verdict> allowed) {
    public static CheckVerdicts of(CheckReport report) {
        return new CheckVerdicts(report, Set.of(), Set.of());
    }

    boolean fails(Entry entry, Issue issue) {
        return !entry.unused()
                && !allowed.contains(issue.verdict())
                && !accepted.contains(Baseline.Accepted.of(entry, issue));
    }

    boolean fails(Entry entry) {
        return entry.issues().stream().anyMatch(issue -> fails(entry, issue));
    }

    public List<Entry> failing() {
        return report.entries().stream().filter(this::fails).toList();
    }

    /** The entries that have an issue of this kind, but for unused tables. */
    public List<Entry> having(Verdict verdict) {
        return report.entries().stream()
                .filter(entry ->
                        !entry.unused() && entry.issues().stream().anyMatch(issue -> issue.verdict() == verdict))
                .toList();
    }

    long executions(Verdict verdict) {
        return having(verdict).stream()
                .mapToLong(entry -> entry.issues().stream()
                        .filter(issue -> issue.verdict() == verdict)
                        .mapToLong(Issue::executions)
                        .max()
                        .orElse(0))
                .sum();
    }

    public String summary() {
        return "%s of %s, judged for Vitess %d."
                .formatted(
                        Words.count(report.statements(), "statement"),
                        Words.count(report.kinds(), "kind"),
                        report.vitess());
    }
}
