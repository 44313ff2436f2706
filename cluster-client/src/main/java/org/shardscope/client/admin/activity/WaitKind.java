package org.shardscope.client.admin.activity;

import java.util.Locale;

/** What a session spends its time on, as far as its state tells. The names are stored. */
public enum WaitKind {
    RUNNING("CPU or disk"),
    ROW_LOCK("Row lock"),
    METADATA_LOCK("Metadata lock"),
    USER_LOCK("Named lock"),
    COMMIT("Commit"),
    REPLICA("Replica's acknowledgement"),
    SORT("Sorting or temporary table"),
    SCHEMA_CHANGE("Schema change"),
    CLIENT("Sending to the client"),
    SLEEP("SLEEP()"),
    /** Runs nothing, and so is no load. */
    IDLE("Idle");

    private final String title;

    WaitKind(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    public boolean isLock() {
        return this == ROW_LOCK || this == METADATA_LOCK || this == USER_LOCK;
    }

    static WaitKind ofState(String serverState) {
        String state = serverState.toLowerCase(Locale.ROOT);
        if (state.startsWith("waiting for") && state.endsWith(" lock")) {
            return METADATA_LOCK;
        }
        return switch (state) {
            case "user lock" -> USER_LOCK;
            case "user sleep" -> SLEEP;
            case "sending to client", "writing to net" -> CLIENT;
            case String text when text.contains("semi-sync") -> REPLICA;
            case String text when text.contains("commit") && !text.contains("alter") -> COMMIT;
            case String text when text.contains("alter") || text.equals("copy to tmp table") -> SCHEMA_CHANGE;
            case String text when text.contains("sort") || text.contains("tmp table") -> SORT;
            default -> RUNNING;
        };
    }
}
