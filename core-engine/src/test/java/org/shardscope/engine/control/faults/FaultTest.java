package org.shardscope.engine.control.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.engine.tablet.Eventually.eventually;

import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.control.faults.EngineProcess.Server;
import org.shardscope.engine.tablet.ShardFixture;

/**
 * Bank transfers go on through reshards, online ALTERs and faults, and no acknowledged commit may be lost or repeated.
 * {@code -Dfaults=100} makes it longer, and {@code -Dseed=N} picks other faults and transfers. The seed does not fix how
 * they interleave. A run that fails keeps its folder, with the logs of the engine and of every server.
 */
class FaultTest {
    private static final int FAULTS = Integer.getInteger("faults", Fault.values().length);
    private static final long SEED = Long.getLong("seed", 1);

    private enum Fault {
        KILL_PRIMARY,
        FREEZE_PRIMARY,
        KILL_REPLICA,
        PLANNED_REPARENT,
        KILL_ENGINE
    }

    private final Random random = new Random(SEED);
    private final Times times = new Times();

    static void say(String progress) {
        if (System.getProperty("faults") != null) {
            System.out.println("%tT ".formatted(Instant.now().toEpochMilli()) + progress);
        }
    }

    @Test
    @Timeout(value = 12, unit = TimeUnit.HOURS)
    void everyAcknowledgedCommitIsThereExactlyOnce(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path temp)
            throws Exception {
        say("seed %d, in %s".formatted(SEED, temp));
        try (EngineProcess engine = new EngineProcess(temp)) {
            Bank bank = new Bank(engine::gateway, SEED);
            Operator operator = new Operator(engine, times);
            try {
                int steps = 0;
                for (Fault fault : schedule()) {
                    int seen = steps;
                    // Each of the operator's steps gets its fault, and a long step gets several.
                    Waiting.until(Duration.ofSeconds(3), () -> operator.steps() > seen);
                    steps = operator.steps();
                    Thread.sleep(random.nextInt(400));
                    say("%s while %s".formatted(fault, operator.step()));
                    inject(fault, engine, new Random(random.nextLong()));
                    bank.awaitProgress();
                }
                int rounds = operator.finish();
                bank.awaitProgress();
                bank.closeAndCheck();
                eventually(() -> replicasHaveTheirPrimarysRows(engine));
                say("%d faults; %d rounds of split, ALTER and merge; %s%n%s"
                        .formatted(FAULTS, rounds, bank.summary(), times));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        "Seed %d failed in %s. The engine's log ends with:%n%s"
                                .formatted(SEED, temp, engine.endOfLog()),
                        e);
            } finally {
                operator.abandon();
                bank.stop();
            }
        }
    }

    /** Every kind once, then again in another order. */
    private List<Fault> schedule() {
        List<Fault> faults = new ArrayList<>();
        while (faults.size() < FAULTS) {
            List<Fault> kinds = Arrays.asList(Fault.values());
            Collections.shuffle(kinds, random);
            faults.addAll(kinds);
        }
        return faults.subList(0, FAULTS);
    }

    private void inject(Fault fault, EngineProcess engine, Random choices) throws Exception {
        if (fault == Fault.KILL_ENGINE) {
            long start = System.nanoTime();
            engine.killAndRestart();
            times.add("engine killed: until it serves", since(start));
            return;
        }
        // Some faults come while the shard is still getting over the last.
        boolean patient = choices.nextInt(4) > 0 || fault == Fault.FREEZE_PRIMARY || fault == Fault.PLANNED_REPARENT;
        eventually(() -> {
            List<Server> victims = engine.servers().stream()
                    .filter(server -> server.primary() == (fault != Fault.KILL_REPLICA))
                    .toList();
            Server victim = victims.get(choices.nextInt(victims.size()));
            try (Vtctld vtctld = engine.vtctld()) {
                assertThat(!patient || vtctld.isInGoodHealth(victim.shard()))
                        .as("%s is in good health", victim.shard())
                        .isTrue();
                if (fault == Fault.PLANNED_REPARENT) {
                    times.addHold(
                            "planned reparent: traffic held",
                            vtctld.plannedReparent(victim.shard())
                                    .getEventsList()
                                    .getLast()
                                    .getValue());
                    return;
                }
            } catch (StatusRuntimeException e) {
                throw new AssertionError("the shard was deleted or is unwell", e);
            }
            long start = System.nanoTime();
            assertThat(engine.signal(victim, fault == Fault.FREEZE_PRIMARY ? "STOP" : "KILL"))
                    .as("%s runs", victim)
                    .isTrue();
            say("  hit %s of %s".formatted(victim.alias(), victim.shard()));
            if (victim.primary()) {
                awaitSuccessor(
                        engine, victim, fault == Fault.FREEZE_PRIMARY ? "primary frozen" : "primary killed", start);
            }
        });
    }

    private void awaitSuccessor(EngineProcess engine, Server victim, String fault, long start) throws Exception {
        try {
            eventually(() -> {
                Optional<Server> primary = engine.servers().stream()
                        .filter(server -> server.primary() && server.shard().equals(victim.shard()))
                        .findFirst();
                // The operator may have deleted the shard.
                if (primary.isPresent()) {
                    assertThat(primary.get().pid()).isNotEqualTo(victim.pid());
                    assertThat(ShardFixture.run(engine.address(primary.get()), "SELECT @@read_only"))
                            .containsAnyOf("0", "OFF");
                    boolean promoted = !primary.get().alias().equals(victim.alias());
                    times.add(
                            fault + (promoted ? ": until a replica takes writes" : ": until it takes writes again"),
                            since(start));
                }
            });
        } catch (AssertionError e) {
            throw new IllegalStateException(victim + " got no successor", e);
        }
    }

    private static void replicasHaveTheirPrimarysRows(EngineProcess engine) throws IOException {
        Map<String, Set<List<String>>> byShard = new TreeMap<>();
        for (Server server : engine.servers()) {
            assertThat(ShardFixture.run(engine.address(server), "XA RECOVER"))
                    .as("prepared on %s", server)
                    .isEmpty();
            byShard.computeIfAbsent(server.shard(), _ -> new HashSet<>())
                    .add(ShardFixture.run(engine.address(server), """
                    SELECT CONCAT_WS(' ', COUNT(*), SUM(CRC32(CONCAT_WS(' ', id, balance)))) FROM account UNION ALL
                    SELECT CONCAT_WS(' ', COUNT(*), SUM(CRC32(CONCAT_WS(' ', id, slip, amount)))) FROM transfer"""));
        }
        assertThat(byShard)
                .containsOnlyKeys("-80", "80-")
                .allSatisfy((_, contents) -> assertThat(contents).hasSize(1));
    }

    private static Duration since(long start) {
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
