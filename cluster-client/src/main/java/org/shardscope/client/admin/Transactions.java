package org.shardscope.client.admin;

import io.vitess.proto.Query;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Vtctld;
import org.shardscope.client.admin.StuckTransaction.Branch;
import org.shardscope.client.admin.StuckTransaction.Decision;
import org.shardscope.client.support.AtomicFile;
import org.shardscope.client.support.Folders;
import org.shardscope.client.support.Wire;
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
        return Vtctld.ifOffered(() -> client.vtctld().call(stub -> stub.getUnresolvedTransactions(request)))
                .orElseThrow(
                        () -> new ClusterException("This release of Vitess is too old to list stuck transactions."))
                .getTransactionsList()
                .stream()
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
        return branches(info(transaction));
    }

    private static List<Branch> branches(GetTransactionInfoResponse info) {
        return info.getShardStatesList().stream()
                .map(state -> new Branch(
                        state.getShard(), state.getState(), state.getMessage(), List.copyOf(state.getStatementsList())))
                .sorted(Comparator.comparing(Branch::shard))
                .toList();
    }

    /**
     * Ends it. Vitess rolls back every branch that has not committed, even where the decision was to commit, and
     * forgets its statements. So these are saved first, if there are any.
     *
     * @return whether {@code saveTo} was written
     */
    public boolean conclude(StuckTransaction transaction, Path saveTo) throws ClusterException {
        boolean saved = save(transaction, currentBranches(transaction), saveTo);
        forget(transaction);
        return saved;
    }

    /**
     * Carries out a decision to commit on Vitess: saves the statements, runs those of each failed branch, and concludes
     * it unless a branch is still prepared. Only vtgate can commit such a branch.
     *
     * @return the shards on which it is still prepared
     */
    public List<String> complete(StuckTransaction transaction, Path saveTo) throws ClusterException {
        if (transaction.decision() != Decision.COMMIT) {
            throw new ClusterException("It was not decided to commit this transaction.");
        }
        List<Branch> branches = currentBranches(transaction);
        save(transaction, branches, saveTo);
        for (String participant : transaction.participants()) {
            new FailedBranch(client, transaction.id(), participant).commitIfAmong(branches);
        }
        List<Branch> left = currentBranches(transaction).stream()
                .filter(branch -> !branch.state().isEmpty())
                .toList();
        if (left.isEmpty()) {
            forget(transaction);
        } else if (!left.stream().allMatch(Branch::prepared)) {
            throw new ClusterException("A shard has failed it meanwhile. Look at it again.");
        }
        return left.stream().map(Branch::shard).toList();
    }

    /** Refuses if the decision is no longer the one that the caller saw. */
    private List<Branch> currentBranches(StuckTransaction transaction) throws ClusterException {
        GetTransactionInfoResponse now = info(transaction);
        if (now.getMetadata().getDtid().isEmpty()) {
            throw new ClusterException("The transaction has been resolved meanwhile.");
        }
        if (transaction(now.getMetadata()).decision() != transaction.decision()) {
            throw new ClusterException("The transaction has been decided meanwhile. Look at it again.");
        }
        return branches(now);
    }

    private static boolean save(StuckTransaction transaction, List<Branch> branches, Path file)
            throws ClusterException {
        String script = branches.stream()
                .filter(branch -> !branch.statements().isEmpty())
                .map(branch -> "\n-- Shard %s, %s\n%s;\n"
                        .formatted(branch.shard(), branch.state(), String.join(";\n", branch.statements())))
                .collect(Collectors.joining());
        if (script.isEmpty()) {
            return false;
        }
        try {
            Folders.createPrivate(Objects.requireNonNull(file.toAbsolutePath().getParent()));
            AtomicFile.writePrivate(
                    file,
                    "-- Transaction %s on %s. Decision: %s\n%s"
                            .formatted(
                                    transaction.id(),
                                    String.join(", ", transaction.participants()),
                                    transaction.decision(),
                                    script));
            return true;
        } catch (IOException e) {
            throw new ClusterException("Nothing was done, as its statements cannot be saved in " + file + ": " + e, e);
        }
    }

    private void forget(StuckTransaction transaction) throws ClusterException {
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
