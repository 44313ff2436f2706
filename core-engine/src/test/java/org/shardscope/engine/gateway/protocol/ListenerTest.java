package org.shardscope.engine.gateway.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class ListenerTest {
    @Test
    void goesOnAcceptingWhenAClientsThreadCannotStart() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (Listener listener = new Listener(new InetSocketAddress(loopback, 0), null, _ -> {
            throw new OutOfMemoryError("unable to create native thread");
        })) {
            for (int i = 0; i < 2; i++) {
                try (Socket client = new Socket(loopback, listener.port())) {
                    client.setSoTimeout(60_000);
                    assertThat(client.getInputStream().read()).isEqualTo(-1);
                }
            }
            assertThat(listener.debugVars()).containsEntry("MysqlServerConnCount", 0);
        }
    }

    @Test
    void theGreetingNamesACollationThatFitsItsByte() {
        assertThat(Handshake.inOneByte(2304)).isEqualTo(45);
        assertThat(Handshake.inOneByte(255)).isEqualTo(255);
    }
}
