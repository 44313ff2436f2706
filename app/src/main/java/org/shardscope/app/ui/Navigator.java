package org.shardscope.app.ui;

/** Lets one screen send the user to another of the same connection. */
public interface Navigator {
    void show(Destination place);

    /** Shows the Workbench with SQL in a new tab, and runs nothing. An empty target stands for the default one. */
    void openSql(String sql, String target);
}
