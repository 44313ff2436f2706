package org.shardscope.client.throttler;

import java.time.Instant;

/**
 * A rule that throttles or exempts an app, whatever the metrics say.
 *
 * @param ratio the share of its checks that are refused, from 0 to 1
 */
public record AppRule(String app, double ratio, Instant expires, boolean exempt) {
    /** The app whose rule holds for every app that has none. */
    public static final String ALL = "all";

    /** Vitess's own test rule, which every tablet lists. */
    public static final String BUILT_IN = "always-throttled-app";

    public boolean holdsAt(Instant moment) {
        return expires.isAfter(moment);
    }
}
