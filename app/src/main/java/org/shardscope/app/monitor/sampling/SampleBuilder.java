package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.throttler.ThrottlerStatus;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Topology;

/** Turns rounds of polls of a whole cluster, given in order, into samples. */
final class SampleBuilder {
    private final Map<Subject, ShardWatch> watches = new HashMap<>();
    private final TopologyChanges topologyChanges = new TopologyChanges();
    private final ProcessChanges processChanges = new ProcessChanges(false);
    private final ConfigChanges configChanges = new ConfigChanges();

    /** A poll of every tablet in the topology, by alias. */
    record Polled(Topology topology, Map<String, Poll> polls, Optional<String> problem) {}

    Sample next(Interval time, Duration period, Polled polled) {
        Map<Subject, Readings> subjects = new HashMap<>();
        Map<Subject, List<Optional<Rates>>> rates = new HashMap<>();
        List<TabletState> states = new ArrayList<>();
        List<Event> events = new ArrayList<>();
        for (Shard shard : polled.topology().shards()) {
            if (!shard.serving()
                    && shard.tablets().stream().allMatch(tablet -> tablet.http().isEmpty())) {
                continue; // What is left of a reshard, or has been prepared for one.
            }
            Subject subject = Subject.of(shard);
            ShardWatch.Result result = watches.computeIfAbsent(subject, _ -> new ShardWatch())
                    .next(shard, polled.polls(), time.end(), period);
            subjects.put(subject, result.throttler());
            subjects.putAll(result.tablets());
            for (TabletState state : result.states()) {
                boolean unread = polled.topology().unreadCells().stream()
                                .anyMatch(cell -> state.subject().tablet().startsWith(cell + "-"))
                        && state.condition() == TabletState.Condition.SHUT_DOWN;
                states.add(unread ? state.unseen() : state);
                processChanges.note(
                        time.end(),
                        state.subject(),
                        Objects.requireNonNull(
                                polled.polls().get(state.subject().tablet())));
            }
            for (Subject sum : List.of(subject, subject.parent(), Subject.CLUSTER)) {
                rates.computeIfAbsent(sum, _ -> new ArrayList<>()).add(result.rates());
            }
            shard.primary()
                    .map(primary -> polled.polls().get(primary.alias()))
                    .flatMap(Poll::throttler)
                    .filter(ThrottlerStatus::whole)
                    .ifPresent(status -> events.addAll(configChanges.next(time.end(), subject, status.config())));
        }
        Set<Subject> retired = new HashSet<>(watches.keySet());
        retired.removeAll(subjects.keySet());
        watches.keySet().removeAll(retired);
        Rollup.addAncestors(subjects);
        rates.forEach((subject, parts) -> Rollup.addRates(subjects, subject, Rates.sum(parts)));
        if (polled.topology().unreadCells().isEmpty()) {
            events.addAll(topologyChanges.next(time.end(), states));
        } else {
            Rollup.blank(subjects);
        }
        events.addAll(processChanges.drain(time.end()));
        return new Sample(new Frame(time, subjects), period, states, events, polled.problem(), retired);
    }
}
