package org.shardscope.engine.tablet.query;

/** The categories under which a tablet counts queries, with Vitess's names. */
public enum PlanType {
    SELECT("Select"),
    INSERT("Insert"),
    UPDATE("Update"),
    DELETE("Delete"),
    DDL("DDL"),
    SHOW("Show"),
    OTHER_READ("OtherRead"),
    OTHER_ADMIN("OtherAdmin"),
    BEGIN("BEGIN"),
    COMMIT("COMMIT"),
    ROLLBACK("ROLLBACK");

    private final String label;

    PlanType(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
