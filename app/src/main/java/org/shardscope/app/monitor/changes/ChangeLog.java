package org.shardscope.app.monitor.changes;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.sqltext.ErrorTexts;

/** What has been found and not yet handed on. Thread-safe. */
final class ChangeLog {
    private final List<Event> events = new ArrayList<>();
    private final List<Event> alerts = new ArrayList<>();

    synchronized void event(String keyspace, Event.Kind kind, String text) {
        events.add(new Event(System.currentTimeMillis(), Subject.ofKeyspace(keyspace), kind, text));
    }

    synchronized void alert(String keyspace, String text, String error) {
        alerts.add(new Event(
                System.currentTimeMillis(),
                Subject.ofKeyspace(keyspace),
                Event.Kind.ALERT,
                error.isBlank() ? text + "." : text + ": " + ErrorTexts.brief(error)));
    }

    synchronized ClusterChanges.Found drain() {
        ClusterChanges.Found found = new ClusterChanges.Found(List.copyOf(events), List.copyOf(alerts));
        events.clear();
        alerts.clear();
        return found;
    }
}
