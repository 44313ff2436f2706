package org.shardscope.client.admin.activity;

/**
 * Where a database server stands.
 *
 * @param keyspace empty for a plain server, as the shard is
 * @param name a tablet's alias, or a plain server's address
 */
public record ServerPlace(String keyspace, String shard, String name) {}
