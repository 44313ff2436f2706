package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.sql.OwnStatements;
import org.shardscope.client.tablet.GatewayVars;
import org.shardscope.client.tablet.Timing;

/** Sums the load of a cluster's vtgates, by keyspace. A round that lacks one, or in which one is new, has no sum. */
final class GatewayLoad {
    /** A vtgate's counters, between two readings of this machine's clock. */
    record Counted(long askedAt, GatewayVars vars, long answeredAt) {
        long clock() {
            return vars.uptimeNanos().orElse(answeredAt);
        }
    }

    private static final class Followed {
        final GatewayProcess process = new GatewayProcess();
        Optional<Counted> last = Optional.empty();
    }

    private record Rise(Counted from, Counted to) {
        long nanos() {
            return to.clock() - from.clock();
        }
    }

    /** What all vtgates have done for a keyspace since the last round without a sum. */
    private static final class Total {
        final OthersCount others = new OthersCount();
        final Counters counters = new Counters();
        final long ownAtStart;
        Timing timing = Timing.NONE;
        long errors;

        Total(long ownAtStart) {
            this.ownAtStart = ownAtStart;
        }
    }

    private final OwnStatements own;
    private final Duration period;
    private final Map<String, Followed> gateways = new HashMap<>();
    private final Map<Subject, Total> totals = new HashMap<>();
    private long clock;

    GatewayLoad(OwnStatements own, Duration period) {
        this.own = own;
        this.period = period;
    }

    /**
     * Takes a round's answers by the vtgates' names, with none for one that failed.
     *
     * @param wanted the cluster and its keyspaces
     * @param onRestart is given a vtgate's name
     */
    Map<Subject, Optional<Rates>> next(
            Map<String, Optional<Counted>> answers, Set<Subject> wanted, Consumer<String> onRestart) {
        // What one that has left did since its last poll is not known either.
        boolean whole = !gateways.keySet().retainAll(answers.keySet()) && !answers.isEmpty();
        List<Rise> rises = new ArrayList<>();
        answers.forEach((name, answer) -> follow(
                        gateways.computeIfAbsent(name, _ -> new Followed()), answer, () -> onRestart.accept(name))
                .ifPresent(rises::add));
        if (whole && rises.size() == answers.size()) {
            add(rises);
        } else {
            totals.clear();
        }
        totals.keySet().retainAll(wanted);
        Map<Subject, Optional<Rates>> rates = new HashMap<>();
        for (Subject subject : wanted) {
            long sent = own.count(subject.keyspace());
            Total total = totals.computeIfAbsent(subject, _ -> new Total(sent));
            rates.put(
                    subject,
                    total.counters.advance(
                            clock,
                            Rates.counters(total.others.next(total.timing, sent - total.ownAtStart), total.errors),
                            period));
        }
        return rates;
    }

    private static Optional<Rise> follow(Followed gateway, Optional<Counted> answer, Runnable onRestart) {
        Optional<Counted> before = gateway.last;
        gateway.last = answer;
        GatewayProcess.Identity identity = answer.filter(
                        now -> now.vars().uptimeNanos().isPresent())
                .map(now -> gateway.process.identify(now.askedAt(), now.answeredAt(), now.clock()))
                .orElse(GatewayProcess.Identity.SAME);
        if (identity == GatewayProcess.Identity.RESTARTED) {
            onRestart.run();
        }
        return before.flatMap(from -> answer.map(to -> new Rise(from, to)))
                .filter(rise -> identity == GatewayProcess.Identity.SAME
                        && rise.nanos() > 0
                        && rise.to().vars().timing("").count()
                                >= rise.from().vars().timing("").count());
    }

    /** Each was read at its own moments, so its rise is scaled to the time that they have in common. */
    private void add(List<Rise> rises) {
        long nanos = rises.stream().mapToLong(Rise::nanos).sum() / rises.size();
        clock += nanos;
        totals.forEach((subject, total) -> {
            for (Rise rise : rises) {
                ToLongFunction<ToLongFunction<GatewayVars>> scaled =
                        counter -> Math.round((counter.applyAsLong(rise.to().vars())
                                        - counter.applyAsLong(rise.from().vars()))
                                * ((double) nanos / rise.nanos()));
                String keyspace = subject.keyspace();
                total.timing = total.timing.plus(new Timing(
                        scaled.applyAsLong(vars -> vars.timing(keyspace).count()),
                        scaled.applyAsLong(vars -> vars.timing(keyspace).nanos()),
                        scaled.applyAsLong(vars -> vars.timing(keyspace).slow())));
                total.errors += scaled.applyAsLong(vars -> vars.errorsOf(keyspace));
            }
        });
    }

    /** Whether several vtgates take turns at one address. */
    boolean isBalanced() {
        return gateways.values().stream().anyMatch(gateway -> gateway.process.isOneOfSeveral());
    }
}
