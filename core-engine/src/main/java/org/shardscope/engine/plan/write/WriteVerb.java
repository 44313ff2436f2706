package org.shardscope.engine.plan.write;

import org.shardscope.engine.plan.context.PlanDescription;

/** What a write does, named as Vitess names its operator. */
public enum WriteVerb {
    INSERT("Insert"),
    UPDATE("Update"),
    DELETE("Delete");

    private final String operator;

    WriteVerb(String operator) {
        this.operator = operator;
    }

    PlanDescription node() {
        return PlanDescription.of(operator);
    }
}
