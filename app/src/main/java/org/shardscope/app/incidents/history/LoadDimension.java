package org.shardscope.app.incidents.history;

/** What the load is stacked by. */
public enum LoadDimension {
    STATEMENT("Statement", Topic.LOAD_BY_STATEMENT),
    WAIT("Wait", Topic.LOAD_BY_WAIT),
    /** Within one shard, and for plain servers, it is by server. */
    SHARD("Shard", Topic.LOAD_BY_WAIT),
    USER("User", Topic.LOAD_BY_USER),
    TAG("App", Topic.LOAD_BY_TAG);

    final Topic topic;
    private final String title;

    LoadDimension(String title, Topic topic) {
        this.title = title;
        this.topic = topic;
    }

    public String title() {
        return title;
    }
}
