package org.shardscope.engine.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import javax.crypto.Cipher;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;

/** The client's side of the handshake. The servers are local, so the connection has no TLS. */
final class ServerLogin {
    private static final int CAPABILITIES = Protocol.CLIENT_LONG_PASSWORD
            | Protocol.CLIENT_LONG_FLAG
            | Protocol.CLIENT_PROTOCOL_41
            | Protocol.CLIENT_TRANSACTIONS
            | Protocol.CLIENT_SECURE_CONNECTION
            | Protocol.CLIENT_PLUGIN_AUTH
            | Protocol.CLIENT_DEPRECATE_EOF
            | Protocol.CLIENT_CONNECT_WITH_DB;
    private static final int REQUEST_PUBLIC_KEY = 2;

    record Greeting(String serverVersion, long connectionId) {}

    private final PacketChannel channel;
    private final ServerAddress address;

    ServerLogin(PacketChannel channel, ServerAddress address) {
        this.channel = channel;
        this.address = address;
    }

    Greeting logIn(boolean foundRows) throws IOException {
        PayloadReader in = new PayloadReader(read()).skip(1);
        Greeting greeting = new Greeting(in.terminatedText(), in.fixed(4));
        byte[] nonce = Arrays.copyOf(in.bytes(8), AuthMethod.NONCE_LENGTH);
        System.arraycopy(in.skip(19).bytes(12), 0, nonce, 8, 12);
        AuthMethod method = AuthMethod.named(in.skip(1).terminatedText()).orElse(AuthMethod.NATIVE);
        send(new PayloadWriter()
                .int4(CAPABILITIES | (foundRows ? Protocol.CLIENT_FOUND_ROWS : 0))
                .int4(ServerConnection.MAX_PAYLOAD)
                .int1(ColumnType.UTF8MB4_GENERAL_CI)
                .zeros(23)
                .terminatedText(address.user())
                .lengthEncodedBytes(method.proof(address.password(), nonce))
                .terminatedText(address.database())
                .terminatedText(method.pluginName()));
        for (byte[] reply = read(); Packets.header(reply) != Protocol.OK_HEADER; reply = read()) {
            in = new PayloadReader(reply);
            if (in.int1() == Protocol.AUTH_SWITCH_HEADER) {
                String plugin = in.terminatedText();
                method = AuthMethod.named(plugin).orElseThrow(() -> denied("it asks for the plugin " + plugin));
                nonce = in.bytes(AuthMethod.NONCE_LENGTH);
                send(new PayloadWriter().bytes(method.proof(address.password(), nonce)));
            } else if (in.int1() != AuthMethod.FAST_AUTH_SUCCESS) {
                sendEncryptedPassword(nonce);
            }
        }
        return greeting;
    }

    /** None of our accounts has another plugin, but MySQL asks an unknown user for one at random, to hide that fact. */
    private SqlError denied(String reason) {
        return new SqlError(
                ErrorCode.ACCESS_DENIED,
                "Access denied for user '%s', whom the server may not know: %s".formatted(address.user(), reason));
    }

    /** A caching_sha2_password server needs the password itself once after each start. */
    private void sendEncryptedPassword(byte[] nonce) throws IOException {
        send(new PayloadWriter().int1(REQUEST_PUBLIC_KEY));
        String pem = new String(new PayloadReader(read()).skip(1).rest(), US_ASCII);
        byte[] key = Pem.decode(pem);
        try {
            Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPWithSHA-1AndMGF1Padding");
            cipher.init(Cipher.ENCRYPT_MODE, KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(key)));
            byte[] masked = AuthMethod.xor(SqlText.encode(address.password() + '\0'), nonce);
            send(new PayloadWriter().bytes(cipher.doFinal(masked)));
        } catch (GeneralSecurityException e) {
            throw new IOException("the server's public key is unusable", e);
        }
    }

    private void send(PayloadWriter payload) throws IOException {
        channel.write(payload);
        channel.flush();
    }

    private byte[] read() throws IOException {
        byte[] payload = channel.read(PacketChannel.MAX_FRAME);
        if (Packets.header(payload) == Protocol.ERROR_HEADER) {
            SqlError error = Packets.readError(payload);
            throw error.is(ErrorCode.PLUGIN_NOT_LOADED) ? denied(error.getMessage()) : error;
        }
        return payload;
    }
}
