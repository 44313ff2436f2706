package org.shardscope.collations;

/** The two servers share many collation names, but not all of their ids, weights and rules. */
public enum ServerKind {
    MYSQL,
    MARIADB
}
