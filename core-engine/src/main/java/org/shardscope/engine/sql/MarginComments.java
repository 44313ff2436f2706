package org.shardscope.engine.sql;

/** The plain comments at the two ends of a statement, in which applications say who they are. */
public final class MarginComments {
    private static final int LONGEST = 512;

    private MarginComments() {}

    /** Each with a space after it, so that they can go before any statement. Empty if there is none. */
    public static String of(String sql) {
        String leading = sql.startsWith("/*") ? plain(sql, 0) : "";
        int end = sql.length();
        while (end > 0 && (sql.charAt(end - 1) == ';' || Characters.isSpace(sql.charAt(end - 1)))) {
            end--;
        }
        int start = sql.startsWith("*/", end - 2) ? sql.lastIndexOf("/*", end - 4) : -1;
        String trailing = start > 0 ? plain(sql, start) : "";
        return start + trailing.length() == end + 1 ? leading + trailing : leading;
    }

    private static String plain(String sql, int start) {
        int close = sql.indexOf("*/", start + 2);
        boolean instructs =
                sql.startsWith("/*!", start) || sql.startsWith("/*M!", start) || sql.startsWith("/*+", start);
        return close < 0 || close - start > LONGEST || instructs || sql.lastIndexOf("/*", close - 1) != start
                ? ""
                : sql.substring(start, close + 2) + " ";
    }
}
