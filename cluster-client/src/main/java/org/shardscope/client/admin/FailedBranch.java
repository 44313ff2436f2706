package org.shardscope.client.admin;

import java.util.List;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.StuckTransaction.Branch;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;
import vtctldata.Vtctldata.GetKeyspaceRequest;

/**
 * A shard's part of a distributed transaction, where Vitess has given up committing it. Its statements run in one
 * transaction with the removal of their record from the shard's redo log, so they take effect once at most.
 *
 * @param participant as {@code keyspace/shard}
 */
record FailedBranch(ClusterClient client, String transactionId, String participant) {
    private static final int FAILED = 0;

    /** vtctld names a branch by its shard alone, so the shard's own log says which keyspace's it is. */
    void commitIfAmong(List<Branch> branches) throws ClusterException {
        String keyspace = participant.substring(0, participant.indexOf('/'));
        String shard = participant.substring(keyspace.length() + 1);
        List<List<String>> saved = branches.stream()
                .filter(branch -> branch.failed() && branch.shard().equals(shard))
                .map(Branch::statements)
                .toList();
        if (saved.isEmpty()) {
            return;
        }
        String sidecar = SqlSession.quoteName(sidecarOf(keyspace));
        String ofTransaction = " WHERE dtid = " + SqlSession.quoteText(transactionId);
        try (SqlSession session = client.openSession(keyspace + ":" + shard)) {
            session.execute("BEGIN", 0);
            String claim = "DELETE FROM " + sidecar + ".redo_state" + ofTransaction + " AND state = " + FAILED;
            if (!(session.execute(claim, 0) instanceof SqlResult.Affected(long claimed)) || claimed == 0) {
                return;
            }
            List<String> statements = session.query("SELECT CONVERT(statement USING utf8mb4) FROM " + sidecar
                            + ".redo_statement" + ofTransaction + " ORDER BY id")
                    .column(0);
            if (!saved.contains(statements)) {
                throw new ClusterException("The statements on " + participant + " are not those that were saved.");
            }
            for (String statement : statements) {
                session.execute(statement, 0);
            }
            session.execute("DELETE FROM " + sidecar + ".redo_statement" + ofTransaction, 0);
            session.execute("COMMIT", 0);
        } catch (SqlFailure e) {
            throw new ClusterException(
                    "It could not be completed on %s, and stays listed: %s".formatted(participant, e.getMessage()), e);
        }
    }

    private String sidecarOf(String keyspace) throws ClusterException {
        var request = GetKeyspaceRequest.newBuilder().setKeyspace(keyspace).build();
        String name = client.vtctld()
                .call(stub -> stub.getKeyspace(request))
                .getKeyspace()
                .getKeyspace()
                .getSidecarDbName();
        return name.isEmpty() ? "_vt" : name;
    }
}
