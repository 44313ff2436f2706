package org.shardscope.engine.tablet;

import org.shardscope.engine.service.Account;

/**
 * What a cluster's operator has over all its tablets.
 *
 * @param operator the login that may read and stop clients' queries over HTTP
 */
public record OperatorControls(Account operator, ThrottlerConfigs throttling) {}
