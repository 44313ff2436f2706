package org.shardscope.app.advise.routing;

/**
 * What a statement does under a VSchema.
 *
 * @param cost about how many queries the shards get
 * @param why a few words for a report
 */
public record Route(Reach reach, double cost, String why) {
    static final Route ONE_SHARD = new Route(Reach.ONE_SHARD, 1, "");

    /** It has to be rewritten, which is worse than any number of queries. */
    static Route refused(String why) {
        return new Route(Reach.REFUSED, 40, why);
    }

    static Route several(String why) {
        return new Route(Reach.SEVERAL_SHARDS, 3, why);
    }

    /** A keyspace is taken to have 8 shards. */
    static Route scatter(String why) {
        return new Route(Reach.SCATTER, 8, why);
    }

    /** Both, one after the other. */
    Route and(Route other) {
        if (other.reach == Reach.REFUSED) {
            return other;
        }
        Route worse = other.reach.compareTo(reach) > 0 ? other : this;
        return new Route(worse.reach, cost + other.cost, worse.why);
    }
}
