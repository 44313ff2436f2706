package org.shardscope.engine.gateway.shard;

import java.util.regex.Pattern;
import org.shardscope.engine.tablet.PlanType;

/** What can be told from the ends of the SQL that the engine prints for a shard. */
final class SqlKinds {
    private static final int TAIL = 80;
    private static final Pattern LOCKING = Pattern.compile(
            " (for update|for share|lock in share mode)( of [^()']+)?( nowait| skip locked| wait \\d+)?$",
            Pattern.CASE_INSENSITIVE);

    private SqlKinds() {}

    static boolean locksRows(String select) {
        return LOCKING.matcher(select)
                .region(Math.max(0, select.length() - TAIL), select.length())
                .find();
    }

    static PlanType ofWrite(String sql) {
        return switch (Character.toLowerCase(sql.charAt(0))) {
            case 'i', 'r' -> PlanType.INSERT;
            case 'd' -> PlanType.DELETE;
            default -> PlanType.UPDATE;
        };
    }
}
