package org.shardscope.engine.tablet;

import java.util.Locale;

/** A tablet's name. The uid is also its server's {@code server_id}. */
public record TabletAlias(int uid) {
    public static final String CELL = "local";

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%s-%010d", CELL, uid);
    }
}
