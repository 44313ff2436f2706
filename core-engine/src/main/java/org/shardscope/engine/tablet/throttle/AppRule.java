package org.shardscope.engine.tablet.throttle;

import java.time.Instant;

/**
 * What one app is told, whatever the metrics say.
 *
 * @param ratio the chance, from 0 to 1, that a check is denied
 * @param exempt whether every check is granted
 */
public record AppRule(double ratio, Instant expiresAt, boolean exempt) {
    public boolean holdsAt(Instant moment) {
        return expiresAt.isAfter(moment);
    }
}
