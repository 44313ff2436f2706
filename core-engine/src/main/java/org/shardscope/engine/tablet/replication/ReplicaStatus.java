package org.shardscope.engine.tablet.replication;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.shardscope.client.gtid.GtidSet;

/**
 * What a server says of its replication from a primary.
 *
 * @param fields the columns of SHOW REPLICA STATUS, by MySQL 8.4's names
 * @param applied the GTIDs that it has applied, in the server's own text
 */
public record ReplicaStatus(Map<String, String> fields, String applied) {
    /** The primary no longer has, or never had, the transactions that the replica asks for. */
    private static final Set<String> FATAL_RECEIVER_ERRORS = Set.of("1236", "13114");

    /** Empty if the server has no such field, or it is NULL. */
    public String field(String name) {
        return fields.getOrDefault(name, "");
    }

    /** Also while it tries to connect. */
    public boolean isReceiving() {
        return Set.of("Yes", "Connecting", "Preparing").contains(field("Replica_IO_Running"));
    }

    /** Whether it is connected and has read all that the primary has sent. */
    public boolean awaitsEvents() {
        return field("Replica_IO_State").endsWith("to send event");
    }

    public boolean isApplying() {
        return field("Replica_SQL_Running").equals("Yes");
    }

    /** The GTIDs that have come in whole since it began to follow. */
    private String retrieved() {
        return field("Gtid_IO_Pos") + field("Retrieved_Gtid_Set");
    }

    /** All that it has, applied or not, in the server's own text. */
    public String receivedText() {
        if (fields.containsKey("Gtid_IO_Pos")) {
            return GtidSet.parse(applied).includes(received()) ? applied : retrieved();
        }
        return received().toString();
    }

    public GtidSet received() {
        return GtidSet.parse(applied).plus(GtidSet.parse(retrieved()));
    }

    /** Why the replica has stopped for good, if it has. */
    public Optional<String> fatalError() {
        if (applierFailed()) {
            return Optional.of("error " + field("Last_SQL_Errno") + " in applying a transaction");
        }
        return FATAL_RECEIVER_ERRORS.contains(field("Last_IO_Errno"))
                ? Optional.of(field("Last_IO_Error"))
                : Optional.empty();
    }

    public boolean applierFailed() {
        return !isApplying() && !field("Last_SQL_Errno").matches("0?");
    }
}
