package org.shardscope.client.admin.workflow;

/**
 * What stays when a workflow is completed or cancelled.
 *
 * @param data that of the side that is given up
 * @param routing a table move's routing rules, and after a cancel its VSchema entries and sequences too
 */
public record Leftovers(boolean data, boolean routing) {
    public static final Leftovers NOTHING = new Leftovers(false, false);

    /** While both keyspaces have a table, only the rules say which one its name means. */
    public Leftovers {
        routing = routing || data;
    }
}
