package org.shardscope.app.monitor.board;

import java.util.List;
import java.util.stream.Stream;

/** The Monitor's sets of charts. */
public enum View {
    LOAD("Load"),
    QUERIES("Queries"),
    METRICS("Metrics"),
    HEAT_MAP("Heat map");

    private final String title;

    View(String title) {
        this.title = title;
    }

    /** One server makes no heat map. */
    public static List<View> offered(boolean sharded) {
        return Stream.of(values()).filter(view -> sharded || view != HEAT_MAP).toList();
    }

    public String title() {
        return title;
    }
}
