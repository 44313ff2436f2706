package org.shardscope.client.admin;

import io.vitess.proto.Query;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.admin.StuckTransaction.Branch;
import org.shardscope.client.admin.StuckTransaction.Decision;
import org.shardscope.client.admin.wire.Wire;
import org.shardscope.client.support.ClusterException;
import vtctldata.Vtctldata.ConcludeTransactionRequest;
import vtctldata.Vtctldata.GetTransactionInfoRequest;
import vtctldata.Vtctldata.GetTransactionInfoResponse;
import vtctldata.Vtctldata.GetUnresolvedTransactionsRequest;

/** Finds and concludes distributed transactions that their coordinator has left behind. */
public final class Transactions {
    /** A younger one is most likely just committing. */
    public static final Duration STUCK_AFTER = Duration.ofSeconds(10);

    private final ClusterClient client;

    Transactions(ClusterClient client) {
        this.client = client;
    }

    /** The oldest first. */
    public List<StuckTransaction> stuck(String keyspace) throws ClusterException {
        var request = GetUnresolvedTransactionsRequest.newBuilder()
                .setKeyspace(keyspace)
                .setAbandonAge(STUCK_AFTER.toSeconds())
                .build();
        return client.vtctld().call(stub -> stub.getUnresolvedTransactions(request)).getTransactionsList().stream()
                .sorted(Comparator.comparingLong(Query.TransactionMetadata::getTimeCreated))
                .map(Transactions::transaction)
                .toList();
    }

    private static StuckTransaction transaction(Query.TransactionMetadata metadata) {
        Decision decision =
                switch (metadata.getState()) {
                    case PREPARE -> Decision.UNDECIDED;
                    case COMMIT -> Decision.COMMIT;
                    case ROLLBACK -> Decision.ROLLBACK;
                    default -> Decision.UNKNOWN;
                };
        return new StuckTransaction(
                metadata.getDtid(),
                decision,
                Optional.of(metadata.getTimeCreated())
                        .filter(nanos -> nanos > 0)
                        .map(Instant.EPOCH::plusNanos),
                metadata.getParticipantsList().stream()
                        .map(target -> target.getKeyspace() + "/" + target.getShard())
                        .distinct()
                        .sorted()
                        .toList());
    }

    public List<Branch> branches(StuckTransaction transaction) throws ClusterException {
        return info(transaction).getShardStatesList().stream()
                .map(state -> new Branch(
                        state.getShard(), state.getState(), state.getMessage(), List.copyOf(state.getStatementsList())))
                .sorted(Comparator.comparing(Branch::shard))
                .toList();
    }

    /**
     * Vitess rolls back every branch that is still prepared, even where the decision was to commit. So this refuses if
     * the decision is no longer the one that the caller saw.
     */
    public void conclude(StuckTransaction transaction) throws ClusterException {
        Query.TransactionMetadata now = info(transaction).getMetadata();
        if (now.getDtid().isEmpty()) {
            throw new ClusterException("The transaction has been resolved meanwhile.");
        }
        if (transaction(now).decision() != transaction.decision()) {
            throw new ClusterException("The transaction has been decided meanwhile. Look at it again.");
        }
        var request = ConcludeTransactionRequest.newBuilder()
                .setDtid(transaction.id())
                .build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.concludeTransaction(request));
    }

    private GetTransactionInfoResponse info(StuckTransaction transaction) throws ClusterException {
        var request =
                GetTransactionInfoRequest.newBuilder().setDtid(transaction.id()).build();
        return client.vtctld().call(stub -> stub.getTransactionInfo(request));
    }
}
