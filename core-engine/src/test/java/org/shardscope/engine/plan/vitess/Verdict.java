package org.shardscope.engine.plan.vitess;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.shardscope.engine.testing.JudgedCluster;

/** What real Vitess did with a line of statements. They are parted by {@link #THEN}, and the last is the one judged. */
record Verdict(Kind kind, String line) {
    static final String THEN = " ;; ";

    enum Kind {
        SAME,
        DIFFERS,
        REFUSED
    }

    /** How many of each kind there are, and how many of them got the warning that fits, or for SAME any warning. */
    record Rates(
            long refused,
            long refusalsForetold,
            long differing,
            long differencesForetold,
            long same,
            long falseWarnings) {
        static Rates of(List<Verdict> verdicts, VitessSuite suite, VitessVersion version) {
            Predicate<Verdict> warned =
                    verdict -> !suite.findings(verdict.line(), version).isEmpty();
            return new Rates(
                    count(verdicts, Kind.REFUSED, _ -> true),
                    count(
                            verdicts,
                            Kind.REFUSED,
                            verdict -> suite.findings(verdict.line(), version).stream()
                                    .anyMatch(VitessFinding::refused)),
                    count(verdicts, Kind.DIFFERS, _ -> true),
                    count(verdicts, Kind.DIFFERS, warned),
                    count(verdicts, Kind.SAME, _ -> true),
                    count(verdicts, Kind.SAME, warned));
        }

        private static long count(List<Verdict> verdicts, Kind kind, Predicate<Verdict> test) {
            return verdicts.stream()
                    .filter(verdict -> verdict.kind() == kind && test.test(verdict))
                    .count();
        }
    }

    static List<Verdict> read(String resource) {
        return JudgedCluster.statements(resource).stream()
                .map(line -> line.split(" +", 2))
                .map(parts -> new Verdict(Kind.valueOf(parts[0].toUpperCase(Locale.ROOT)), parts[1]))
                .toList();
    }

    @Override
    public String toString() {
        return "%-7s %s".formatted(kind.name().toLowerCase(Locale.ROOT), line);
    }
}
