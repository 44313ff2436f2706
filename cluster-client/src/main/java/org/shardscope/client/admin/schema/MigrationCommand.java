package org.shardscope.client.admin.schema;

/** What can be asked of an online schema change once it is submitted. */
public enum MigrationCommand {
    /** Start one whose launch was postponed. */
    LAUNCH,
    /** Hold back the cut-over. Needs Vitess 22. */
    POSTPONE,
    /** Let a postponed one cut over. */
    COMPLETE,
    CANCEL,
    RETRY,
    /** Drop what an ended one has left behind: its spare table, and a stream that would block a reshard. */
    CLEAN_UP
}
