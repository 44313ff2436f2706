package org.shardscope.app.check;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.shardscope.client.support.JsonStore;
import org.shardscope.engine.plan.check.CheckReport;
import org.shardscope.engine.plan.check.CheckReport.Entry;
import org.shardscope.engine.plan.check.CheckReport.Issue;
import org.shardscope.engine.plan.check.CheckReport.Verdict;

/** The findings that a team has accepted, so that only new ones fail. It holds no counts or lines, which change with each run. */
public record Baseline(List<Accepted> accepted) {
    public static final Baseline NONE = new Baseline(List.of());
    private static final JsonStore<Baseline> STORE = JsonStore.of("shardscopeBaseline", 1, Baseline.class);

    public record Accepted(String subject, Verdict kind, String rule) {
        static Accepted of(Entry entry, Issue issue) {
            return new Accepted(entry.subject(), issue.verdict(), issue.rule());
        }
    }

    public Baseline {
        accepted = List.copyOf(accepted);
    }

    static Baseline read(Path file) throws IOException {
        return STORE.read(file)
                .orElseThrow(
                        () -> new IOException("There is no baseline " + file + ". Make it with --write-baseline."));
    }

    /** Sorted, so that version control shows only what has changed. */
    static Baseline of(CheckReport report) {
        return new Baseline(report.entries().stream()
                .filter(entry -> !entry.unused())
                .flatMap(entry -> entry.issues().stream().map(issue -> Accepted.of(entry, issue)))
                .sorted(Comparator.comparing(Accepted::subject).thenComparing(Accepted::rule))
                .toList());
    }

    void write(Path file) throws IOException {
        STORE.write(file.toAbsolutePath(), this);
    }
}
