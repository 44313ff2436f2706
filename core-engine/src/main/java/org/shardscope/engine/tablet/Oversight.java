package org.shardscope.engine.tablet;

/**
 * What a cluster's operator has over all its tablets.
 *
 * @param operator the login that may read and stop clients' queries over HTTP
 */
public record Oversight(Account operator, ThrottlerConfigs throttling) {}
