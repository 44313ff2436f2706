package org.shardscope.engine.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.shardscope.engine.gateway.protocol.Listener;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.wire.AuthMethod;
import org.shardscope.engine.wire.PacketChannel;
import org.shardscope.engine.wire.Packets;
import org.shardscope.engine.wire.PayloadReader;
import org.shardscope.engine.wire.PayloadWriter;
import org.shardscope.engine.wire.Protocol;
import org.shardscope.engine.wire.Sockets;

@ExtendWith(TestCluster.Shared.class)
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class ProtocolTest {
    private final TestCluster cluster;

    ProtocolTest(TestCluster cluster) {
        this.cluster = cluster;
    }

    @Test
    void aValueLongerThanOnePacketGoesBothWays() {
        String value = "x".repeat(PacketChannel.MAX_FRAME + 10);
        try (Client client = cluster.connect()) {
            assertThat(client.value("SELECT '" + value + "' AS v").equals(value))
                    .isTrue();
        }
    }

    @Test
    void aPacketPastTheLimitIsRefused() {
        try (Client client = cluster.connect()) {
            assertThat(client.failure("DO '" + "x".repeat(64 << 20) + "'")).hasMessageContaining("max_allowed_packet");
        }
    }

    @Test
    void connectionsPastTheLimitAreRefusedAndSilentOnesTimeOut() throws IOException {
        List<Socket> silent = new ArrayList<>();
        try {
            for (int i = 0; i < Listener.MAX_CONNECTIONS; i++) {
                silent.add(new Socket(
                        Loopback.address(0).getAddress(), cluster.gateway().port()));
            }
            assertThatThrownBy(cluster::connect).hasMessage("Too many connections");
            assertThat(silent.getFirst().getInputStream().readAllBytes()).isNotEmpty();
        } finally {
            silent.forEach(Sockets::close);
        }
        TestCluster.await(
                () -> cluster.gateway().debugVars().get("MysqlServerConnCount").equals(0));
    }

    @Test
    void damagedHandshakesAreRefused() throws IOException {
        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            try (Socket socket = open()) {
                PacketChannel channel = new PacketChannel(socket.getInputStream(), socket.getOutputStream());
                channel.read(1024);
                byte[] response = damage(response(new byte[20]), random);
                // Without this bit a refusal is an error packet, and not the start of TLS.
                if (response.length > 1) {
                    response[1] &= (byte) ~(Protocol.CLIENT_SSL >> 8);
                }
                send(channel, response);
                assertThat(Packets.header(channel.read(1024))).isIn(Protocol.ERROR_HEADER, Protocol.AUTH_SWITCH_HEADER);
            }
        }
    }

    /** Whatever a command holds, the gateway has an answer of its own for it, and the session goes on. */
    @Test
    void damagedCommandsGetErrors() throws IOException {
        List<byte[]> samples = Stream.of(
                        "\3SELECT 1, 'a', @v",
                        "\3SET NAMES latin1, @v = 1.5, transaction_mode = 'multi'",
                        "\3SHOW WARNINGS LIMIT 1",
                        "\2bank:-80@replica",
                        "\4t\0",
                        "\26SELECT ?",
                        "\27\1\0\0\0\0\1\0\0\0\0\1\10\0\14\0\366\0\1\2\3\4\5\6\7\10\7\350\7\2\35\1\2\3\0031.5",
                        "\27\1\0\0\0\0\1\0\0\0\0\1\13\0\5\0\375\0\10\1\1\0\0\0\1\2\3\1\2\3\4\5\6\7\10\2ab",
                        "\30\1\0\0\0\2\0data",
                        "\32\1\0\0\0",
                        "\33\0\0")
                .map(sample -> sample.getBytes(ISO_8859_1))
                .toList();
        Random random = new Random(2);
        try (Socket socket = open()) {
            PacketChannel channel = logIn(socket);
            assertThat(exchange(channel, "\26SELECT ?, ?, ?".getBytes(ISO_8859_1)))
                    .isNotEmpty();
            for (int i = 0; i < 4000; i++) {
                byte[] sample = samples.get(random.nextInt(samples.size()));
                byte[] command = damage(sample, random);
                if (command.length > 0) {
                    command[0] = sample[0];
                    assertThat(exchange(channel, command))
                            .as(HexFormat.of().formatHex(command))
                            .doesNotContain("Internal error");
                }
            }
        }
    }

    /** Sends a command, then COM_STATISTICS, whose answer marks the end of the first one's. */
    private static String exchange(PacketChannel channel, byte[] command) throws IOException {
        channel.sequence(0);
        channel.write(command, command.length);
        channel.sequence(0);
        send(channel, new byte[] {Protocol.COM_STATISTICS});
        StringBuilder replies = new StringBuilder();
        while (true) {
            String packet = new String(channel.read(1 << 20), ISO_8859_1);
            if (packet.startsWith("Uptime: ")) {
                return replies.toString();
            }
            replies.append(packet);
        }
    }

    private Socket open() throws IOException {
        return new Socket(Loopback.address(0).getAddress(), cluster.gateway().port());
    }

    private static PacketChannel logIn(Socket socket) throws IOException {
        PacketChannel channel = new PacketChannel(socket.getInputStream(), socket.getOutputStream());
        PayloadReader greeting = new PayloadReader(channel.read(1024)).skip(1);
        greeting.terminatedBytes();
        ByteArrayOutputStream nonce = new ByteArrayOutputStream();
        nonce.writeBytes(greeting.skip(4).bytes(8));
        nonce.writeBytes(greeting.skip(19).bytes(12));
        send(channel, response(AuthMethod.NATIVE.proof(TestCluster.PASSWORD, nonce.toByteArray())));
        assertThat(Packets.header(channel.read(1024))).isEqualTo(Protocol.OK_HEADER);
        return channel;
    }

    /** The handshake response of a client from before authentication plugins. */
    private static byte[] response(byte[] proof) {
        return new PayloadWriter()
                .int4(Protocol.CLIENT_PROTOCOL_41 | Protocol.CLIENT_SECURE_CONNECTION)
                .zeros(28)
                .terminatedText(TestCluster.USER)
                .lengthEncodedBytes(proof)
                .toByteArray();
    }

    private static byte[] damage(byte[] sample, Random random) {
        byte[] damaged =
                Arrays.copyOf(sample, random.nextInt(4) == 0 ? random.nextInt(sample.length + 9) : sample.length);
        for (int changes = random.nextInt(4); changes > 0 && damaged.length > 0; changes--) {
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(256);
        }
        return damaged;
    }

    private static void send(PacketChannel channel, byte[] payload) throws IOException {
        channel.write(payload, payload.length);
        channel.flush();
    }
}
