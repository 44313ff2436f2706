package org.shardscope.engine.control.vtctld;

import io.vitess.proto.Query;
import io.vitess.proto.Topodata;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.gateway.shard.Coordinator;
import org.shardscope.engine.gateway.shard.UnresolvedCommit;
import org.shardscope.engine.service.EngineException;
import vtctldata.Vtctldata.ConcludeTransactionRequest;
import vtctldata.Vtctldata.ConcludeTransactionResponse;
import vtctldata.Vtctldata.GetTransactionInfoRequest;
import vtctldata.Vtctldata.GetTransactionInfoResponse;
import vtctldata.Vtctldata.GetUnresolvedTransactionsRequest;
import vtctldata.Vtctldata.GetUnresolvedTransactionsResponse;
import vtctlservice.VtctldGrpc;

/** vtctld's calls about two-phase commits that have not finished. */
public record TransactionCalls(LocalTopology topology) {
    /** With no age given, younger ones are most likely just committing. */
    private static final Duration USUAL_AGE = Duration.ofSeconds(1);

    public void register(VtctldCalls calls) {
        calls.unary(VtctldGrpc.getGetUnresolvedTransactionsMethod(), this::unresolved);
        calls.unary(VtctldGrpc.getGetTransactionInfoMethod(), this::info);
        calls.unary(VtctldGrpc.getConcludeTransactionMethod(), this::conclude);
    }

    private GetUnresolvedTransactionsResponse unresolved(GetUnresolvedTransactionsRequest request) {
        String keyspace = topology.entry(request.getKeyspace()).name();
        Instant before = Instant.now()
                .minus(request.getAbandonAge() > 0 ? Duration.ofSeconds(request.getAbandonAge()) : USUAL_AGE);
        return GetUnresolvedTransactionsResponse.newBuilder()
                .addAllTransactions(coordinator().unresolved().stream()
                        .filter(open -> open.since().isBefore(before))
                        .filter(open -> open.shards().stream()
                                .anyMatch(shard -> shard.keyspace().equals(keyspace)))
                        .map(TransactionCalls::metadata)
                        .toList())
                .build();
    }

    /** Empty for a transaction that has finished. */
    private GetTransactionInfoResponse info(GetTransactionInfoRequest request) {
        GetTransactionInfoResponse.Builder response = GetTransactionInfoResponse.newBuilder();
        find(request.getDtid()).ifPresent(open -> {
            Query.TransactionMetadata metadata = metadata(open);
            response.setMetadata(metadata);
            for (ShardId shard : open.shards()) {
                response.addShardStatesBuilder()
                        .setShard(shard.name())
                        .setState("UNFINISHED")
                        .setTimeCreated(metadata.getTimeCreated())
                        .setMessage(obstacle(shard));
            }
        });
        return response.build();
    }

    private String obstacle(ShardId id) {
        return topology.findShard(id)
                        .filter(shard -> shard.primary().isServing())
                        .isPresent()
                ? ""
                : "Its primary does not answer";
    }

    /** Unlike Vitess's, it never rolls back a transaction that was decided to commit. */
    private ConcludeTransactionResponse conclude(ConcludeTransactionRequest request) {
        find(request.getDtid()).ifPresent(open -> {
            for (ShardId shard : open.shards()) {
                if (!topology.shard(shard).primary().isReachable()) {
                    throw new EngineException("The primary of " + shard
                            + " is down. The transaction ends by itself once the shard has a primary.");
                }
            }
            coordinator().conclude(open);
            if (find(open.xid()).isPresent()) {
                throw new EngineException("Its client is still committing it, and may be waiting for a replica.");
            }
        });
        return ConcludeTransactionResponse.getDefaultInstance();
    }

    private Optional<UnresolvedCommit> find(String xid) {
        return coordinator().unresolved().stream()
                .filter(open -> open.xid().equals(xid))
                .findFirst();
    }

    private Coordinator coordinator() {
        return topology.gateway().coordinator();
    }

    private static Query.TransactionMetadata metadata(UnresolvedCommit open) {
        Query.TransactionMetadata.Builder message = Query.TransactionMetadata.newBuilder()
                .setDtid(open.xid())
                .setTimeCreated(Duration.between(Instant.EPOCH, open.since()).toNanos())
                .setState(
                        switch (open.outcome()) {
                            case UNDECIDED -> Query.TransactionState.PREPARE;
                            case COMMIT -> Query.TransactionState.COMMIT;
                            case ROLLBACK -> Query.TransactionState.ROLLBACK;
                        });
        open.shards()
                .forEach(shard -> message.addParticipantsBuilder()
                        .setKeyspace(shard.keyspace())
                        .setShard(shard.name())
                        .setTabletType(Topodata.TabletType.PRIMARY));
        return message.build();
    }
}
