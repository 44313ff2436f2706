package org.shardscope.app.health.check;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;

/** What one check has found, and what it could not look at. */
public final class CheckOutcome {
    private static final System.Logger LOG = System.getLogger(CheckOutcome.class.getName());

    /** An empty subject stands for the whole check. */
    public record Unchecked(String subject, String reason) {}

    public interface Attempt {
        void make() throws ClusterException;
    }

    private final HealthCheck check;
    private final List<HealthFinding> findings = new ArrayList<>();
    private final Set<Unchecked> unchecked = new LinkedHashSet<>();

    public CheckOutcome(HealthCheck check) {
        this.check = check;
    }

    public HealthCheck check() {
        return check;
    }

    public synchronized List<HealthFinding> findings() {
        return List.copyOf(findings);
    }

    public synchronized List<Unchecked> unchecked() {
        return List.copyOf(unchecked);
    }

    public Wording found(Severity severity, String subject, String message) {
        return new Wording(severity, subject, message);
    }

    public synchronized void notChecked(String subject, String reason) {
        unchecked.add(new Unchecked(subject, reason));
    }

    /** If it fails, its subject counts as not checked, and the check goes on. */
    public void attempt(String subject, Attempt attempt) {
        try {
            attempt.make();
        } catch (CancellationException e) {
            throw e;
        } catch (ClusterException | RuntimeException e) {
            LOG.log(System.Logger.Level.DEBUG, check.id() + " failed with " + e.getClass());
            notChecked(subject, Words.reason(e));
        }
    }

    /** Drops the findings that an earlier run did not have. */
    public synchronized CheckOutcome alsoIn(CheckOutcome earlier) {
        Set<String> seen =
                earlier.findings().stream().map(HealthFinding::subject).collect(toSet());
        findings.removeIf(finding -> !seen.contains(finding.subject()));
        return this;
    }

    private synchronized void add(HealthFinding finding) {
        findings.add(finding);
    }

    /** A finding in the making. Its fix completes it. */
    public final class Wording {
        private final Severity severity;
        private final String subject;
        private final String message;
        private String consequence = "";
        private List<String> evidence = List.of();

        private Wording(Severity severity, String subject, String message) {
            this.severity = severity;
            this.subject = subject;
            this.message = message;
        }

        public Wording causing(String text) {
            consequence = text;
            return this;
        }

        public Wording shownBy(List<String> lines) {
            evidence = lines.stream().filter(line -> !line.isBlank()).toList();
            return this;
        }

        public Wording shownBy(String... lines) {
            return shownBy(List.of(lines));
        }

        public void fixedBy(Fix fix) {
            add(new HealthFinding(check.id(), severity, subject, message, consequence, evidence, fix));
        }
    }
}
