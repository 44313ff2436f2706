package org.shardscope.app.ui;

/** Lets one screen send the user to another of the same connection. */
public interface Navigator {
    void show(Destination place);

    /** As {@link #show}, with a tab and a keyspace chosen where the screen has them. */
    void showTab(Destination place, String tab, String keyspace);

    /** Shows the Workbench with SQL in a new tab, and runs nothing. An empty target stands for the default one. */
    void openSql(String sql, String target);

    /** As {@link #openSql}, and shows the statement's plan. */
    void openPlan(String sql, String target);

    /** Shows the sessions of a moment, which is in milliseconds since the epoch. */
    void showMoment(long time);
}
