package org.shardscope.client.admin.schema;

/** What can be asked of an online schema change once it is submitted. */
public enum MigrationCommand {
    /** Start one whose launch was postponed. */
    LAUNCH("launch"),
    /** Hold back the cut-over. Needs Vitess 23. */
    POSTPONE("postpone complete"),
    /** Let a postponed one cut over. */
    COMPLETE("complete"),
    /** End the transactions that stand in the way of the cut-over. It does not lift a postponement. */
    FORCE_CUT_OVER("force_cutover"),
    CANCEL("cancel"),
    RETRY("retry"),
    /** Drop what an ended one has left behind: its spare table, and a stream that would block a reshard. */
    CLEAN_UP("cleanup");

    private final String keywords;

    MigrationCommand(String keywords) {
        this.keywords = keywords;
    }

    /** As {@code ALTER VITESS_MIGRATION} spells it. */
    String keywords() {
        return keywords;
    }
}
