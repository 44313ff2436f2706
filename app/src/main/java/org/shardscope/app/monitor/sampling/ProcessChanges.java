package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Words;

/** Notices in counters what has happened to tablets and their servers: restarts, kills, and DDL. */
final class ProcessChanges {
    /** Something that goes on all day must not crowd out the other events. */
    private static final long TALLY_MILLIS = 60_000;

    /** By this much an uptime can be off, from its rounding and from the time that its answer took. */
    private static final long UPTIME_SLACK = Duration.ofSeconds(3).toNanos();

    private static final int MOST_TABLETS_NAMED = 2;

    private record Sighting(long nanos, long uptime, Map<Counter, Long> counts) {
        boolean restartedSince(Sighting before) {
            return uptime < before.uptime - UPTIME_SLACK / 6 || uptime + UPTIME_SLACK < nanos - before.nanos;
        }
    }

    /** The verb has a place for the number and the noun. */
    private record Counter(Event.Kind kind, String verb, String noun) {}

    private record Topic(Subject keyspace, Counter counter) {}

    private final Map<Subject, Sighting> tablets = new HashMap<>();
    private final Map<Subject, Sighting> servers = new HashMap<>();
    private final Map<Topic, Map<Subject, Long>> untold = new LinkedHashMap<>();
    private final Map<Topic, Long> toldAt = new HashMap<>();
    private final List<Event> restarts = new ArrayList<>();

    private final boolean tellsDdl;

    /** DDL is told where the definitions themselves are not watched. */
    ProcessChanges(boolean tellsDdl) {
        this.tellsDdl = tellsDdl;
    }

    void note(long time, Subject tablet, Poll poll) {
        poll.vars()
                .ifPresent(vars -> vars.uptimeNanos()
                        .ifPresent(uptime -> follow(
                                time,
                                tablets,
                                tablet,
                                "Tablet " + tablet.tablet(),
                                new Sighting(
                                        poll.nanos(),
                                        uptime,
                                        Map.of(
                                                new Counter(
                                                        Event.Kind.KILL,
                                                        "killed %s for taking too long",
                                                        "transaction"),
                                                vars.endedTransactions())))));
        poll.server().ifPresent(counted -> note(time, tablet, counted));
    }

    /** Returns whether the server has restarted.  */
    boolean note(long time, Subject subject, Poll.Counted counted) {
        boolean plain = subject.equals(Subject.CLUSTER);
        Map<Counter, Long> counts = new LinkedHashMap<>();
        counts.put(
                new Counter(Event.Kind.KILL, "ran %s", "KILL statement"),
                counted.counters().kills());
        if (tellsDdl) {
            counted.counters()
                    .schemaStatements()
                    .forEach((words, count) ->
                            counts.put(new Counter(Event.Kind.SCHEMA, "ran %s", words + " statement"), count));
        }
        return follow(
                time,
                servers,
                subject,
                plain ? "The server" : "The database server of " + subject.tablet(),
                new Sighting(counted.nanos(), counted.counters().uptime().toNanos(), counts));
    }

    private boolean follow(long time, Map<Subject, Sighting> seen, Subject subject, String name, Sighting now) {
        Sighting before = seen.getOrDefault(subject, now);
        if (now.nanos() < before.nanos()) {
            return false; // A later poll has overtaken this one.
        }
        seen.put(subject, now);
        if (now.restartedSince(before)) {
            long started = time - Math.min(now.uptime(), now.nanos() - before.nanos()) / 1_000_000;
            restarts.add(new Event(started, subject, Event.Kind.RESTART, name + " restarted."));
            return true;
        }
        now.counts().forEach((counter, count) -> {
            long rise = count - before.counts().getOrDefault(counter, count);
            if (rise > 0) {
                untold.computeIfAbsent(new Topic(subject.upTo(Subject.Depth.KEYSPACE), counter), _ -> new TreeMap<>())
                        .merge(subject, rise, Long::sum);
            }
        });
        return false;
    }

    /** What is to be told now. Each keyspace tells of each counter at most once a minute. */
    List<Event> drain(long time) {
        List<Event> events = new ArrayList<>(restarts);
        restarts.clear();
        for (Topic topic : List.copyOf(untold.keySet())) {
            if (Math.abs(time - toldAt.getOrDefault(topic, time - TALLY_MILLIS)) >= TALLY_MILLIS) {
                toldAt.put(topic, time);
                events.add(tally(time, topic, Objects.requireNonNull(untold.remove(topic))));
            }
        }
        return events;
    }

    private static Event tally(long time, Topic topic, Map<Subject, Long> rises) {
        String who = topic.keyspace().equals(Subject.CLUSTER)
                ? "The server"
                : (rises.size() > MOST_TABLETS_NAMED
                                ? Words.count(rises.size(), "tablet")
                                : rises.keySet().stream().map(Subject::name).collect(Collectors.joining(" and ")))
                        + " of " + topic.keyspace().name();
        long total = rises.values().stream().mapToLong(Long::longValue).sum();
        return new Event(
                time,
                rises.size() == 1 ? rises.keySet().iterator().next() : topic.keyspace(),
                topic.counter().kind(),
                who + " "
                        + topic.counter()
                                .verb()
                                .formatted(Words.count(total, topic.counter().noun())) + ".");
    }
}
