package org.shardscope.engine.plan.write;

import org.shardscope.engine.plan.PlanNode;

/** What a write does, named as Vitess names its operator. */
public enum Verb {
    INSERT("Insert"),
    UPDATE("Update"),
    DELETE("Delete");

    private final String operator;

    Verb(String operator) {
        this.operator = operator;
    }

    PlanNode node() {
        return PlanNode.of(operator);
    }
}
