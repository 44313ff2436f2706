package org.shardscope.client.admin.replication;

import java.util.Optional;

/** The transactions that a server has, by their GTIDs. */
public sealed interface Position permits MySqlPosition, MariaDbPosition {
    /** Reads Vitess's {@code Flavor/text}. Empty for a flavor that has no GTIDs, and for text that cannot be read. */
    static Optional<Position> parse(String encoded) {
        String[] parts = encoded.split("/", 2);
        try {
            return switch (parts.length == 2 ? parts[0] : "") {
                case "MySQL56" -> Optional.of(MySqlPosition.parse(parts[1]));
                case "MariaDB" -> Optional.of(MariaDbPosition.parse(parts[1]));
                default -> Optional.empty();
            };
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /** What this has and the other lacks. Empty if the two cannot be compared. */
    Optional<Transactions> beyond(Position other);

    /**
     * Some transactions.
     *
     * @param gtids as the server writes them
     */
    record Transactions(long count, String gtids) {
        public static final Transactions NONE = new Transactions(0, "");

        public boolean isEmpty() {
            return count == 0;
        }
    }
}
