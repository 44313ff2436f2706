package org.shardscope.app.advise.routing;

/** How far one execution of a statement goes, from the best to the worst. */
public enum Reach {
    ONE_SHARD("One shard"),
    /** One shard, and a lookup table that is read first or kept up to date. */
    LOOKUP("One shard and a lookup"),
    SEVERAL_SHARDS("Several shards"),
    SCATTER("Scatter"),
    CROSS_SHARD_JOIN("Join across shards"),
    REFUSED("Refused by Vitess");

    private final String title;

    Reach(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }
}
