package org.shardscope.app.ui;

import java.util.Arrays;
import java.util.Optional;
import org.kordamp.ikonli.feather.Feather;

/** The window's screens, in the sidebar's order. */
public enum Destination {
    MONITOR("Monitor", Feather.ACTIVITY),
    WORKBENCH("Workbench", Feather.TERMINAL),
    INCIDENTS("Incidents", Feather.ALERT_OCTAGON),
    TOPOLOGY("Topology", Feather.SHARE_2),
    SCHEMA("Schema", Feather.LAYERS),
    OPERATIONS("Operations", Feather.GIT_BRANCH),
    SHARDING_KEYS("Sharding keys", Feather.KEY),
    COLLATIONS("Collations", Feather.TYPE),
    CONNECTIONS("Connections", Feather.LINK);

    private final String title;

    private final Feather icon;

    Destination(String title, Feather icon) {
        this.title = title;
        this.icon = icon;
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

    public boolean needsShards() {
        return switch (this) {
            case TOPOLOGY, SCHEMA, OPERATIONS -> true;
            case MONITOR, WORKBENCH, INCIDENTS, SHARDING_KEYS, COLLATIONS, CONNECTIONS -> false;
        };
    }
}
