package org.shardscope.engine.tablet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.engine.tablet.Eventually.eventually;
import static org.shardscope.engine.tablet.ShardFixture.asGateway;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardscope.engine.tablet.server.ServerBinary;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** Kills servers in the middle of two-phase commits. {@code -Dcrashes=N} makes it longer. */
class CrashRecoveryTest {
    private static final int CRASHES = Integer.getInteger("crashes", 3);
    private static final String ALL_ROWS = "SELECT id FROM entry ORDER BY id";

    private final AtomicInteger lastId = new AtomicInteger();
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();

    @ParameterizedTest
    @MethodSource("org.shardscope.engine.tablet.ShardFixture#servers")
    void noCommitIsLostAndTheReplicaEndsUpEqual(ServerBinary binary, @TempDir Path folder) throws Exception {
        try (ShardFixture shard = new ShardFixture(binary, folder)) {
            asGateway(shard.primary(), "CREATE TABLE entry (id INT PRIMARY KEY)");
            for (int crash = 0; crash < CRASHES; crash++) {
                List<LocalTablet> victims =
                        switch (crash % 3) {
                            case 0 -> List.of(shard.replica());
                            case 1 -> List.of(shard.primary());
                            default -> List.of(shard.primary(), shard.replica());
                        };
                killWhileWriting(shard.primary().queryService().address(), victims);
                eventually(() -> commitPreparedBranches(shard.primary()));
                List<String> rows = asGateway(shard.primary(), ALL_ROWS);
                assertThat(Set.copyOf(rows).containsAll(acknowledged))
                        .as("every acknowledged commit is there")
                        .isTrue();
                eventually(() -> {
                    assertThat(asGateway(shard.replica(), ALL_ROWS)).isEqualTo(rows);
                    assertThat(asGateway(shard.replica(), "XA RECOVER")).isEmpty();
                    assertThat(HttpAnswer.get(shard.primary().httpUri(), "/throttler/check")
                                    .status())
                            .isEqualTo(200);
                });
            }
        }
    }

    private void killWhileWriting(ServerAddress primary, List<LocalTablet> victims) throws Exception {
        AtomicBoolean stop = new AtomicBoolean();
        int before = acknowledged.size();
        List<CompletableFuture<Void>> writers = Stream.generate(
                        () -> CompletableFuture.runAsync(() -> write(primary, stop), Thread.ofPlatform()::start))
                .limit(3)
                .toList();
        try {
            eventually(() -> assertThat(acknowledged.size()).isGreaterThan(before + 100));
            victims.forEach(tablet -> tablet.server().kill());
        } finally {
            stop.set(true);
            writers.forEach(CompletableFuture::join);
        }
    }

    private void write(ServerAddress primary, AtomicBoolean stop) {
        try (ServerConnection server = ServerConnection.open(primary)) {
            while (!stop.get()) {
                String id = String.valueOf(lastId.incrementAndGet());
                for (String step :
                        List.of("XA START '#'", "INSERT INTO entry VALUES (#)", "XA END '#'", "XA PREPARE '#'")) {
                    server.update(step.replace("#", id));
                }
                // A prepared branch is a promise, and the test commits all that it finds.
                acknowledged.add(id);
                server.update("XA COMMIT '" + id + "'");
            }
        } catch (SqlError e) {
            assertThat(e.code()).isEqualTo(ErrorCode.CONNECTION_LOST.number());
        }
    }

    private static void commitPreparedBranches(LocalTablet primary) {
        assertThat(primary.isServing()).isTrue();
        try (ServerConnection server =
                ServerConnection.open(primary.queryService().address())) {
            for (Row branch : server.query("XA RECOVER")) {
                server.update("XA COMMIT '" + branch.text(3) + "'");
            }
        }
    }
}
