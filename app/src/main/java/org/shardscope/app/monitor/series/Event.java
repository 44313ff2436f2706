package org.shardscope.app.monitor.series;

/** Something that happened, which the charts mark. The text is a sentence. */
public record Event(long time, Subject subject, Kind kind, String text) {
    /** The names are stored. */
    public enum Kind {
        REPARENT,
        CONFIGURATION,
        TOPOLOGY,
        SCHEMA,
        TRAFFIC,
        KILL,
        RESTART,
        ALERT
    }

    /** Whether it belongs on the charts of that subject. A reparent concerns all of its shard. */
    public boolean concerns(Subject shown) {
        return shown.contains(subject) || subject.contains(shown);
    }
}
