package org.shardscope.client.throttler;

import java.util.Map;

/** The answer for a whole keyspace, which is that of its worst shard. The shard is empty if none could be named. */
public record KeyspaceCheck(String keyspace, String shard, CheckResult result) {
    public boolean granted() {
        return result.granted();
    }

    public int httpStatus() {
        return result.decisive().code().httpStatus();
    }

    public String summary() {
        return (shard.isEmpty() || granted() ? keyspace : keyspace + "/" + shard) + ": " + result.summary();
    }

    /** A tablet's answer to /throttler/check, and where it came from. */
    public Map<String, Object> toJson() {
        Map<String, Object> body = result.toJson();
        body.put("Keyspace", keyspace);
        body.put("Shard", shard);
        body.put("Summary", summary());
        return body;
    }
}
