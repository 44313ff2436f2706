package org.shardscope.app.collation.audit;

import java.util.List;
import java.util.Optional;

/**
 * Something that an audit objects to.
 *
 * @param subject a constraint, a column's name or a table's sharding key
 * @param columns each with its collation
 * @param example a sentence with a pair of values that shows the problem
 */
public record AuditFinding(Kind kind, String subject, List<String> columns, String problem, Optional<String> example) {
    public enum Kind {
        SHARDING_KEY("Sharding key"),
        FOREIGN_KEY("Foreign key"),
        SAME_NAME("Same name"),
        UNCHECKED("Not checked");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }
}
