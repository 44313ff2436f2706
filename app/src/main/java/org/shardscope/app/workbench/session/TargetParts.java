package org.shardscope.app.workbench.session;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A target as the picker shows it. An empty shard is all of them, through the planner. */
public record TargetParts(String keyspace, String shard, String tabletType) {
    public static final String PRIMARY = "primary";

    private static final Pattern PARTS = Pattern.compile("(?s)([^:/\\[@]*)[:/]?([^@]*)@?(.*)");

    /** On a plain server the whole text is a database's name. */
    public static TargetParts parse(String target, boolean sharded) {
        Matcher parts = PARTS.matcher(target);
        return sharded && parts.matches()
                ? new TargetParts(
                        parts.group(1),
                        parts.group(2),
                        parts.group(3).isEmpty() ? PRIMARY : parts.group(3).toLowerCase(Locale.ROOT))
                : new TargetParts(target, "", PRIMARY);
    }

    /** All of another keyspace, on the same type of tablet. */
    public TargetParts in(String otherKeyspace) {
        return new TargetParts(otherKeyspace, "", tabletType);
    }

    @Override
    public String toString() {
        return keyspace
                + (shard.isEmpty() || shard.startsWith("[") ? "" : ":")
                + shard
                + (tabletType.equals(PRIMARY) ? "" : "@" + tabletType);
    }
}
