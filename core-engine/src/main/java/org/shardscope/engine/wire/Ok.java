package org.shardscope.engine.wire;

/** The reply to a statement that returns no rows; {@code info} is text such as "Rows matched: 1  Changed: 1". */
public record Ok(long affectedRows, long lastInsertId, int warnings, String info) implements Reply {
    public static final Ok EMPTY = new Ok(0, 0, 0, "");
}
