package org.shardscope.engine.control.faults;

import static org.assertj.core.api.Assertions.assertThat;

import binlogdata.Binlogdata;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.tablet.ShardFixture;
import org.shardscope.engine.value.SqlError;
import tabletmanagerdata.Tabletmanagerdata;
import vtctldata.Vtctldata;
import vtctldata.Vtctldata.ApplySchemaRequest;
import vtctldata.Vtctldata.GetSchemaMigrationsRequest;
import vtctldata.Vtctldata.GetWorkflowsRequest;
import vtctldata.Vtctldata.MoveTablesCompleteRequest;
import vtctldata.Vtctldata.ReshardCreateRequest;
import vtctldata.Vtctldata.WorkflowSwitchTrafficRequest;
import vtctldata.Vtctldata.WorkflowSwitchTrafficResponse;
import vtctldata.Vtctldata.WorkflowUpdateRequest;

/**
 * Splits the bank's two shards into four, alters its accounts online and merges the shards again, round after round.
 * Like a person at a console, it looks at how things stand before each step, and tries again after any failure.
 */
final class Operator {
    private static final List<String> TWO = List.of("-80", "80-");
    private static final List<String> FOUR = List.of("-40", "40-80", "80-c0", "c0-");
    private static final Duration TASK_LIMIT = Duration.ofMinutes(15);

    private final EngineProcess engine;
    private final Times times;
    private final AtomicInteger steps = new AtomicInteger();
    private final CompletableFuture<Integer> rounds;
    private volatile String step = "";
    private volatile String lastFailure = "";
    private volatile boolean lastRound;
    private volatile boolean abandoned;

    Operator(EngineProcess engine, Times times) {
        this.engine = engine;
        this.times = times;
        rounds = CompletableFuture.supplyAsync(
                this::work, Thread.ofPlatform().daemon().name("operator")::start);
    }

    /** Grows when it turns to something else. */
    int steps() {
        if (rounds.isCompletedExceptionally()) {
            rounds.join();
        }
        return steps.get();
    }

    String step() {
        return step;
    }

    /** Lets it end the round that it is in, and returns how many it has done. */
    int finish() {
        lastRound = true;
        return rounds.join();
    }

    void abandon() {
        abandoned = true;
    }

    private int work() {
        int round = 0;
        do {
            int number = ++round;
            persist(vtctld -> reshard(vtctld, "split" + number, TWO, FOUR));
            persist(vtctld -> alter(vtctld, "note" + number));
            persist(vtctld -> reshard(vtctld, "merge" + number, FOUR, TWO));
        } while (!lastRound);
        return round;
    }

    private void persist(Predicate<Vtctld> isDoneAfterNextStep) {
        boolean done = Waiting.until(TASK_LIMIT, () -> {
            assertThat(abandoned).isFalse();
            try (Vtctld vtctld = engine.vtctld()) {
                if (isDoneAfterNextStep.test(vtctld)) {
                    return true;
                }
            } catch (StatusRuntimeException | SqlError e) {
                if (!Objects.equals(e.getMessage(), lastFailure)) {
                    FaultTest.say("  %s: %s".formatted(step, e.getMessage()));
                }
                lastFailure = String.valueOf(e.getMessage());
            }
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
            return false;
        });
        assertThat(done)
                .as("%s ends; its last failure was %s", step, lastFailure)
                .isTrue();
    }

    private void turnTo(String next) {
        if (!next.equals(step)) {
            step = next;
            steps.incrementAndGet();
        }
    }

    private boolean reshard(Vtctld vtctld, String name, List<String> from, List<String> to) {
        boolean exists = vtctld
                .call()
                .getWorkflows(GetWorkflowsRequest.newBuilder()
                        .setKeyspace(Bank.KEYSPACE)
                        .setNameOnly(true)
                        .build())
                .getWorkflowsList()
                .stream()
                .anyMatch(workflow -> workflow.getName().equals(name));
        boolean switched = vtctld.servingShards().equals(to);
        if (!exists && !switched) {
            turnTo("creating " + name);
            var _ = vtctld.call()
                    .reshardCreate(ReshardCreateRequest.newBuilder()
                            .setKeyspace(Bank.KEYSPACE)
                            .setWorkflow(name)
                            .addAllSourceShards(from)
                            .addAllTargetShards(to)
                            .setAutoStart(true)
                            .build());
        } else if (!switched) {
            turnTo("switching " + name);
            // One whose creation a fault cut short waits to be started.
            var _ = vtctld.call()
                    .workflowUpdate(WorkflowUpdateRequest.newBuilder()
                            .setKeyspace(Bank.KEYSPACE)
                            .setTabletRequest(Tabletmanagerdata.UpdateVReplicationWorkflowRequest.newBuilder()
                                    .setWorkflow(name)
                                    .setState(Binlogdata.VReplicationWorkflowState.Running))
                            .build());
            WorkflowSwitchTrafficResponse reply = vtctld.call()
                    .workflowSwitchTraffic(WorkflowSwitchTrafficRequest.newBuilder()
                            .setKeyspace(Bank.KEYSPACE)
                            .setWorkflow(name)
                            .setEnableReverseReplication(true)
                            .build());
            times.addHold("traffic switch: writes held", reply.getSummary());
        } else if (exists) {
            turnTo("completing " + name);
            var _ = vtctld.call()
                    .moveTablesComplete(MoveTablesCompleteRequest.newBuilder()
                            .setTargetKeyspace(Bank.KEYSPACE)
                            .setWorkflow(name)
                            .build());
        }
        return switched && !exists;
    }

    private boolean alter(Vtctld vtctld, String column) {
        turnTo("adding " + column);
        List<Vtctldata.SchemaMigration> shards = vtctld
                .call()
                .getSchemaMigrations(GetSchemaMigrationsRequest.newBuilder()
                        .setKeyspace(Bank.KEYSPACE)
                        .build())
                .getMigrationsList()
                .stream()
                .filter(migration -> migration.getMigrationStatement().contains(column + " "))
                .toList();
        if (shards.isEmpty()) {
            var _ = vtctld.call()
                    .applySchema(ApplySchemaRequest.newBuilder()
                            .setKeyspace(Bank.KEYSPACE)
                            .setDdlStrategy("vitess")
                            .addSql("ALTER TABLE account ADD COLUMN " + column + " INT NOT NULL DEFAULT 0")
                            .build());
            return false;
        }
        shards.forEach(shard -> assertThat(shard.getStatus())
                .as(shard.getMessage())
                .isNotEqualTo(Vtctldata.SchemaMigration.Status.FAILED));
        if (shards.stream().anyMatch(shard -> shard.getStatus() != Vtctldata.SchemaMigration.Status.COMPLETE)) {
            return false;
        }
        return ShardFixture.run(
                        Bank.address(engine.gateway(), Bank.KEYSPACE), "SELECT SUM(" + column + ") FROM account")
                .equals(List.of("0"));
    }
}
