package org.shardscope.engine.control.workflow;

/** How a workflow ends: the side that has no traffic is removed, unless it is to be kept. */
record EndOptions(boolean keepData, boolean keepRoutingRules, boolean renameTables) {
    static final EndOptions USUAL = new EndOptions(false, false, false);
}
