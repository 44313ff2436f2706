package org.shardscope.client.tablet;

import java.util.Set;

/** Vitess's many plan types, grouped as a DBA thinks of them. */
public enum StatementKind {
    SELECT,
    INSERT,
    UPDATE,
    DELETE,
    TRANSACTION,
    OTHER;

    private static final Set<String> TRANSACTION_STEPS = Set.of(
            "BEGIN",
            "COMMIT",
            "ROLLBACK",
            "Savepoint",
            "Release",
            "RollbackSavepoint",
            "PREPARE",
            "COMMIT_PREPARED",
            "ROLLBACK_PREPARED",
            "CREATE_TRANSACTION",
            "START_COMMIT",
            "SET_ROLLBACK",
            "RESOLVE");

    public static StatementKind ofPlan(String plan) {
        return switch (plan) {
            case "Insert", "InsertMessage" -> INSERT;
            case "Update", "UpdateLimit" -> UPDATE;
            case "Delete", "DeleteLimit" -> DELETE;
            default -> plan.startsWith("Select") ? SELECT : TRANSACTION_STEPS.contains(plan) ? TRANSACTION : OTHER;
        };
    }
}
