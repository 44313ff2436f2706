package org.shardscope.client.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.Status;
import io.vitess.proto.Query;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.client.ClusterException;
import vtctldata.Vtctldata.ConcludeTransactionRequest;
import vtctldata.Vtctldata.GetTransactionInfoResponse;
import vtctldata.Vtctldata.GetUnresolvedTransactionsResponse;
import vtctldata.Vtctldata.ShardTransactionState;

class TransactionsTest {
    @AutoClose
    private final RecordedVtctld vtctld = new RecordedVtctld();

    private final Transactions transactions = vtctld.admin().transactions();
    private final Query.TransactionMetadata.Builder metadata = Query.TransactionMetadata.newBuilder()
            .setDtid("suite:-80:1")
            .setTimeCreated(1798743238_000_000_000L)
            .setState(Query.TransactionState.COMMIT);
    private final ShardTransactionState.Builder branch = ShardTransactionState.newBuilder()
            .setShard("80-")
            .setState("PREPARED")
            .addStatements("insert into t values (1)");

    @TempDir
    private Path folder;

    TransactionsTest() throws IOException {
        vtctld.answer(
                "GetUnresolvedTransactions",
                _ -> GetUnresolvedTransactionsResponse.newBuilder()
                        .addTransactions(metadata)
                        .build());
        vtctld.answer(
                "GetTransactionInfo",
                _ -> GetTransactionInfoResponse.newBuilder()
                        .setMetadata(metadata)
                        .addShardStates(branch)
                        .build());
    }

    private StuckTransaction stuck() throws ClusterException {
        return transactions.stuck("suite").getFirst();
    }

    @Test
    void oneThatWasDecidedMeanwhileIsNotConcluded() throws Exception {
        metadata.setState(Query.TransactionState.PREPARE);
        StuckTransaction undecided = stuck();
        assertThat(undecided.began()).contains(Instant.ofEpochSecond(1798743238));
        transactions.conclude(undecided, folder.resolve("t.sql"));
        assertThat(vtctld.lastRequest()).isEqualTo("dtid: \"suite:-80:1\"");
        metadata.setState(Query.TransactionState.COMMIT);
        assertThatThrownBy(() -> transactions.conclude(undecided, folder.resolve("t.sql")))
                .hasMessageContaining("decided meanwhile");
        assertThat(vtctld.requests(ConcludeTransactionRequest.class)).hasSize(1);
    }

    @Test
    void itsStatementsAreSavedOrElseItIsNotConcluded() throws Exception {
        Path file = folder.resolve("saved").resolve("t.sql");
        assertThat(transactions.conclude(stuck(), file)).isTrue();
        assertThat(file).content().contains("Decision: COMMIT", "-- Shard 80-, PREPARED\ninsert into t values (1);");
        assertThatThrownBy(() -> transactions.conclude(stuck(), file.resolve("under-a-file.sql")))
                .hasMessageStartingWith("Nothing was done");
        assertThat(vtctld.requests(ConcludeTransactionRequest.class)).hasSize(1);
    }

    @Test
    void completingNeverRollsBackABranchThatHasNotCommitted() throws Exception {
        Path file = folder.resolve("t.sql");
        assertThat(transactions.complete(stuck(), file)).containsExactly("80-");
        branch.setState("FAILED");
        metadata.addParticipantsBuilder().setKeyspace("suite").setShard("-80");
        assertThatThrownBy(() -> transactions.complete(stuck(), file)).hasMessageContaining("failed it meanwhile");
        assertThat(vtctld.requests(ConcludeTransactionRequest.class)).isEmpty();
        branch.clearState().clearStatements();
        assertThat(transactions.complete(stuck(), file)).isEmpty();
        assertThat(vtctld.requests(ConcludeTransactionRequest.class)).hasSize(1);
    }

    @Test
    void anOldVitessIsNamedAsTheCause() {
        vtctld.answer("GetUnresolvedTransactions", _ -> {
            throw Status.UNIMPLEMENTED.asRuntimeException();
        });
        assertThatThrownBy(this::stuck).hasMessageContaining("too old");
    }
}
