package org.shardscope.app.monitor.sampling;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;

/** Asks a plain server how it replicates, in the words that it knows. For one thread at a time. */
final class ReplicaStatusReader {
    /** MariaDB's form for all sources, MySQL's since 8.0.22, and MySQL's before that. */
    private static final List<String> FORMS =
            List.of("SHOW ALL SLAVES STATUS", "SHOW REPLICA STATUS", "SHOW SLAVE STATUS");

    static final String DENIED = "Its lag is unknown: this account may not run SHOW REPLICA STATUS.";

    private static final int SYNTAX_ERROR = 1064;
    private static final int PRIVILEGE_NEEDED = 1227;

    private final Consumer<String> onSending;
    private int form;

    ReplicaStatusReader(Consumer<String> onSending) {
        this.onSending = onSending;
    }

    /** One for each of its sources; empty if the account may not ask. */
    Optional<List<ReplicaHealth>> read(SqlSession session) throws SqlFailure {
        while (true) {
            try {
                onSending.accept(FORMS.get(form));
                return Optional.of(SqlPoller.rows(session, FORMS.get(form)).stream()
                        .map(ReplicaHealth::ofServerRow)
                        .toList());
            } catch (SqlFailure e) {
                onSending.accept("SHOW WARNINGS"); // The session follows an error with a statement of its own.
                if (e.code() == PRIVILEGE_NEEDED) {
                    return Optional.empty();
                }
                if (e.code() != SYNTAX_ERROR || form == FORMS.size() - 1) {
                    throw e;
                }
                form++;
            }
        }
    }
}
