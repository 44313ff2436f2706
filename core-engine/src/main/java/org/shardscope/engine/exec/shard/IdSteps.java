package org.shardscope.engine.exec.shard;

import java.math.BigInteger;

/** The ids that a session's auto_increment_increment and auto_increment_offset allow. */
public record IdSteps(int increment, int offset) {
    /** The first of them that is not below {@code free}. */
    public BigInteger atOrAfter(BigInteger free) {
        return free.add(BigInteger.valueOf(offset).subtract(free).mod(BigInteger.valueOf(increment)));
    }
}
