package org.shardscope.app.health.check;

import java.util.Locale;

/** The worst first. */
public enum Severity {
    /** Answers are wrong or writes fail, now or very soon. */
    CRITICAL,
    WARNING,
    /** It does no harm as things are. */
    NOTE;

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
