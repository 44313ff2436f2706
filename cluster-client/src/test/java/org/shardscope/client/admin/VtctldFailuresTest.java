package org.shardscope.client.admin;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.client.admin.RecordedCluster.REPLICA;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.Message;
import io.grpc.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.Endpoint;
import org.shardscope.client.topology.TabletType;
import vtctldata.Vtctldata.GetKeyspacesRequest;

class VtctldFailuresTest {
    @AutoClose
    private final RecordedVtctld vtctld = new RecordedVtctld();

    private final CountDownLatch testEnded = new CountDownLatch(1);
    private volatile boolean silent;

    VtctldFailuresTest() throws IOException {}

    @AfterEach
    void release() {
        testEnded.countDown();
    }

    private Message neverAnswer() {
        Uninterruptibles.awaitUninterruptibly(testEnded);
        throw Status.ABORTED.asRuntimeException();
    }

    @Test
    void aTabletsTimeoutIsNotBlamedOnVtctld() {
        vtctld.answer("ChangeTabletType", _ -> {
            throw Status.DEADLINE_EXCEEDED
                    .withDescription("context deadline exceeded")
                    .asRuntimeException();
        });
        assertThatThrownBy(() -> vtctld.admin().tablets().changeType(REPLICA, TabletType.SPARE))
                .hasMessageEndingWith(
                        "a tablet or the topology server did not answer it in time (context deadline exceeded)");
        vtctld.answer("GetKeyspaces", _ -> neverAnswer());
        assertThatThrownBy(() -> vtctld.admin()
                        .client()
                        .vtctld()
                        .call(
                                Duration.ofSeconds(1),
                                stub -> stub.getKeyspaces(GetKeyspacesRequest.getDefaultInstance())))
                .hasMessageEndingWith("did not answer within 1 s.");
    }

    @Test
    void aBackupWhosePathDiesSilentlyEndsLongBeforeItsDeadline() throws Exception {
        vtctld.answer("Backup", _ -> {
            silent = true;
            return neverAnswer();
        });
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket path = new ServerSocket(0, 1, loopback);
                Socket far = new Socket(loopback, vtctld.port())) {
            Thread.startVirtualThread(() -> relay(path, far));
            Endpoint endpoint = new Endpoint("127.0.0.1", path.getLocalPort(), "", "");
            try (ClusterClient client =
                    new ClusterClient(ClusterAddress.vitess(endpoint).withVtctld(endpoint))) {
                assertThatThrownBy(() -> new Admin(client).backups().take(REPLICA, false, _ -> {}))
                        .hasMessageContaining("has gone silent");
            }
        }
    }

    private void relay(ServerSocket path, Socket far) {
        try (Socket near = path.accept()) {
            Thread.startVirtualThread(() -> pass(far, near));
            pass(near, far);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void pass(Socket from, Socket to) {
        byte[] buffer = new byte[4096];
        try {
            for (int read; (read = from.getInputStream().read(buffer)) >= 0; ) {
                to.getOutputStream().write(buffer, 0, silent ? 0 : read);
            }
        } catch (IOException _) {
            // The test has closed the path.
        }
    }
}
