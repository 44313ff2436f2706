package org.shardscope.app.workbench.guard;

/** How the user lets statements run on production. */
public enum Consent {
    DECLINED,
    AS_WRITTEN,
    /** With each change of a table as an online migration. */
    ONLINE
}
