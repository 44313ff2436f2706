package org.shardscope.engine.gateway.shard;

import org.shardscope.engine.tablet.query.PlanType;

/** What can be told from the start of the SQL that the engine prints for a shard. */
final class SqlKinds {
    private SqlKinds() {}

    static PlanType ofWrite(String sql) {
        return switch (Character.toLowerCase(sql.charAt(0))) {
            case 'i', 'r' -> PlanType.INSERT;
            case 'd' -> PlanType.DELETE;
            default -> PlanType.UPDATE;
        };
    }
}
