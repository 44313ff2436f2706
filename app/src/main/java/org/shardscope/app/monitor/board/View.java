package org.shardscope.app.monitor.board;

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

    public String title() {
        return title;
    }
}
