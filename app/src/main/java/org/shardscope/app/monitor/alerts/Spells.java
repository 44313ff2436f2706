package org.shardscope.app.monitor.alerts;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.series.Subject;

/** Troubles of one kind that are under way. Each is told once, when it has lasted. */
final class Spells {
    private record Spell(long since, long lastSeen, boolean told) {}

    private final Map<Subject, Spell> spells = new HashMap<>();

    /** Notes that the trouble goes on, and says whether now is the time to tell. Time in which it was not seen does not count. */
    boolean lasts(Subject subject, Sample sample, Duration patience) {
        long now = sample.time();
        Spell spell = spells.get(subject);
        long longestBreak = Math.max(5000, 3 * sample.period().toMillis());
        if (spell == null || (!spell.told() && Math.abs(now - spell.lastSeen()) > longestBreak)) {
            spell = new Spell(now, now, false);
        }
        boolean due = !spell.told() && now - spell.since() >= patience.toMillis();
        spells.put(subject, new Spell(spell.since(), now, spell.told() || due));
        return due;
    }

    /** Says whether the spell that ends had been told. */
    boolean ends(Subject subject) {
        Spell spell = spells.remove(subject);
        return spell != null && spell.told();
    }

    /** A copy, in order. */
    Set<Subject> subjects() {
        return new TreeSet<>(spells.keySet());
    }

    void forgetIf(Predicate<Subject> test) {
        spells.keySet().removeIf(test);
    }

    void forgetUnseenSince(long time) {
        spells.values().removeIf(spell -> spell.lastSeen() < time);
    }
}
