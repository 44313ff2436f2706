package org.shardscope.app.advise.routing;

/**
 * What a statement does under a VSchema.
 *
 * @param cost about how many queries the shards get
 * @param why a few words for a report
 */
public record RouteCost(Reach reach, double cost, String why) {
    static final RouteCost ONE_SHARD = new RouteCost(Reach.ONE_SHARD, 1, "");

    /** It has to be rewritten, which is worse than any number of queries. */
    static RouteCost refused(String why) {
        return new RouteCost(Reach.REFUSED, 40, why);
    }

    static RouteCost several(String why) {
        return new RouteCost(Reach.SEVERAL_SHARDS, 3, why);
    }

    /** A keyspace is taken to have 8 shards. */
    static RouteCost scatter(String why) {
        return new RouteCost(Reach.SCATTER, 8, why);
    }

    /** Both, one after the other. */
    RouteCost and(RouteCost other) {
        if (other.reach == Reach.REFUSED) {
            return other;
        }
        RouteCost worse = other.reach.compareTo(reach) > 0 ? other : this;
        return new RouteCost(worse.reach, cost + other.cost, worse.why);
    }
}
