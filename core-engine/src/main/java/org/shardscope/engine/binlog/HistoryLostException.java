package org.shardscope.engine.binlog;

/**
 * A server cannot continue from a checkpoint: it has purged those logs, or it took over from a primary whose last
 * transactions it never got. What was built from the old history must be copied afresh.
 */
public final class HistoryLostException extends RuntimeException {
    private static final long serialVersionUID = 1;

    HistoryLostException(String message) {
        super(message);
    }
}
