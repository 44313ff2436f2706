package org.shardscope.engine.catalog;

/** Which server the shards run. */
public enum ServerKind {
    MARIADB,
    MYSQL
}
