package org.shardscope.app.workbench.api;

/** Shows the Workbench with SQL in a new tab, and runs nothing. Call it from the JavaFX thread. */
public interface SqlOpener {
    /** An empty {@code target} stands for the default one. */
    void open(String sql, String target);
}
