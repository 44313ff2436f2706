package org.shardscope.app.ui;

import java.util.Arrays;
import java.util.Optional;
import org.kordamp.ikonli.feather.Feather;

/** The window's screens, in the sidebar's order. */
public enum Destination {
    MONITOR("Monitor", Feather.ACTIVITY, Purpose.WATCH),
    INCIDENTS("Incidents", Feather.ALERT_OCTAGON, Purpose.WATCH),
    HEALTH("Health", Feather.HEART, Purpose.WATCH),
    WORKBENCH("Workbench", Feather.TERMINAL, Purpose.QUERY),
    TOPOLOGY("Topology", Feather.SHARE_2, Purpose.CHANGE),
    SCHEMA("Schema", Feather.LAYERS, Purpose.CHANGE),
    OPERATIONS("Operations", Feather.GIT_BRANCH, Purpose.CHANGE),
    REHEARSE("Rehearse", Feather.COPY, Purpose.PLAN),
    SHARDING_KEYS("Sharding keys", Feather.KEY, Purpose.PLAN),
    VITESS_CHECK("Vitess check", Feather.CHECK_SQUARE, Purpose.PLAN),
    COLLATIONS("Collations", Feather.TYPE, Purpose.PLAN),
    CONNECTIONS("Connections", Feather.LINK, Purpose.CONNECT);

    /** What the user comes to a screen for. */
    public enum Purpose {
        WATCH,
        QUERY,
        CHANGE,
        PLAN,
        CONNECT
    }

    private final String title;
    private final Feather icon;
    private final Purpose purpose;

    Destination(String title, Feather icon, Purpose purpose) {
        this.title = title;
        this.icon = icon;
        this.purpose = purpose;
    }

    /** Stored preferences may name Queries, whose place Incidents has taken. */
    public static Optional<Destination> titled(String title) {
        return Arrays.stream(values())
                .filter(place -> place.title.equals(title) || (place == INCIDENTS && title.equals("Queries")))
                .findFirst();
    }

    /** Also how the window's preferences name it. */
    public String title() {
        return title;
    }

    public Feather icon() {
        return icon;
    }

    public Purpose purpose() {
        return purpose;
    }

    public boolean needsShards() {
        return switch (this) {
            case TOPOLOGY, OPERATIONS -> true;
            case SCHEMA,
                    MONITOR,
                    WORKBENCH,
                    INCIDENTS,
                    HEALTH,
                    REHEARSE,
                    SHARDING_KEYS,
                    VITESS_CHECK,
                    COLLATIONS,
                    CONNECTIONS -> false;
        };
    }
}
