package org.shardscope.engine.gateway.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.Socket;
import java.security.MessageDigest;
import java.security.SecureRandom;
import org.shardscope.engine.gateway.session.charset.ServerProfile;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.AuthMethod;
import org.shardscope.engine.wire.PacketChannel;
import org.shardscope.engine.wire.PayloadReader;
import org.shardscope.engine.wire.PayloadWriter;
import org.shardscope.engine.wire.Protocol;

/** The server's side of logging in. */
final class Handshake {
    private static final int PROTOCOL_VERSION = 10;
    /** Until it has logged in, a client cannot make the gateway hold more than this. */
    private static final int MAX_PAYLOAD = 128 * 1024;

    private static final int CAPABILITIES = Protocol.CLIENT_LONG_PASSWORD
            | Protocol.CLIENT_FOUND_ROWS
            | Protocol.CLIENT_LONG_FLAG
            | Protocol.CLIENT_CONNECT_WITH_DB
            | Protocol.CLIENT_LOCAL_FILES
            | Protocol.CLIENT_PROTOCOL_41
            | Protocol.CLIENT_SSL
            | Protocol.CLIENT_TRANSACTIONS
            | Protocol.CLIENT_SECURE_CONNECTION
            | Protocol.CLIENT_MULTI_STATEMENTS
            | Protocol.CLIENT_MULTI_RESULTS
            | Protocol.CLIENT_PLUGIN_AUTH
            | Protocol.CLIENT_CONNECT_ATTRS
            | Protocol.CLIENT_PLUGIN_AUTH_LENENC_DATA
            | Protocol.CLIENT_SESSION_TRACK
            | Protocol.CLIENT_DEPRECATE_EOF;
    /** A name and a value, each after its length. */
    private static final String OUR_ATTRIBUTE = "\014program_name\012Shardscope";

    private static final SecureRandom RANDOM = new SecureRandom();

    /** What a client that has proved who it is asks for. */
    record Login(int collationId, String database) {}

    private final Socket socket;
    private final ClientAdmission door;
    private final AuthMethod offered;
    private final byte[] nonce = new byte[AuthMethod.NONCE_LENGTH];
    private PacketChannel channel;
    private int capabilities;
    private boolean ours;

    Handshake(Socket socket, ClientAdmission door) throws IOException {
        this.socket = socket;
        this.door = door;
        offered = door.services().server().dialect().isMariaDb() ? AuthMethod.NATIVE : AuthMethod.CACHING_SHA2;
        channel = new PacketChannel(socket.getInputStream(), socket.getOutputStream());
        for (int i = 0; i < nonce.length; i++) {
            // Some clients read the nonce as text that ends at a NUL.
            nonce[i] = (byte) RANDOM.nextInt('%', '~');
        }
    }

    /** The channel to go on with, which is a new one after a switch to TLS. */
    PacketChannel channel() {
        return channel;
    }

    /** Whether the client says that it is Shardscope. */
    boolean isOurs() {
        return ours;
    }

    boolean has(int capability) {
        return (capabilities & capability) != 0;
    }

    Login logIn(int connectionId) throws IOException {
        greet(connectionId);
        PayloadReader in = readResponse();
        if (has(Protocol.CLIENT_SSL)) {
            Socket secure = door.tls().accept(socket, channel.takeUnread());
            channel = new PacketChannel(secure.getInputStream(), secure.getOutputStream());
            in = readResponse();
        }
        int collationId = in.skip(4).int1();
        String user = in.skip(23).terminatedText();
        byte[] proof = has(Protocol.CLIENT_PLUGIN_AUTH_LENENC_DATA) ? in.lengthEncodedBytes() : in.bytes(in.int1());
        String database = has(Protocol.CLIENT_CONNECT_WITH_DB) ? in.terminatedText() : "";
        verify(user, proof, in.terminatedText());
        ours = has(Protocol.CLIENT_CONNECT_ATTRS) && new String(in.rest(), ISO_8859_1).contains(OUR_ATTRIBUTE);
        return new Login(collationId, database);
    }

    /** Reads the rest of a COM_CHANGE_USER. */
    Login changeUser(PayloadReader in) throws IOException {
        String user = in.terminatedText();
        in.skip(in.int1());
        String database = in.terminatedText();
        int collationId = in.remaining() > 0 ? in.int2() : 0;
        AuthMethod method = AuthMethod.named(in.terminatedText()).orElse(offered);
        check(user, method, challenge(method));
        return new Login(collationId, database);
    }

    private void greet(int connectionId) throws IOException {
        ServerProfile server = door.services().server();
        channel.write(new PayloadWriter()
                .int1(PROTOCOL_VERSION)
                .terminatedText(server.version())
                .int4(connectionId)
                .bytes(nonce, 0, 8)
                .int1(0)
                .int2(CAPABILITIES)
                .int1(inOneByte(server.defaultCollation().id()))
                .int2(Protocol.STATUS_AUTOCOMMIT)
                .int2(CAPABILITIES >>> 16)
                .int1(nonce.length + 1)
                .zeros(10)
                .bytes(nonce, 8, nonce.length - 8)
                .int1(0)
                .terminatedText(offered.pluginName()));
        channel.flush();
    }

    /** MariaDB's default from 11.5 has the id 2304. Cut to a byte that is 0, for which some clients refuse to log in. */
    static int inOneByte(int collationId) {
        return collationId > 0xFF ? ColumnType.UTF8MB4_GENERAL_CI : collationId;
    }

    private PayloadReader readResponse() throws IOException {
        PayloadReader in = new PayloadReader(channel.read(MAX_PAYLOAD));
        capabilities = in.int4() & CAPABILITIES;
        if (!has(Protocol.CLIENT_PROTOCOL_41) || !has(Protocol.CLIENT_SECURE_CONNECTION)) {
            throw new SqlError(ErrorCode.BAD_HANDSHAKE, "Bad handshake");
        }
        return in;
    }

    private void verify(String user, byte[] proof, String plugin) throws IOException {
        if (!has(Protocol.CLIENT_PLUGIN_AUTH)) {
            check(user, AuthMethod.NATIVE, proof);
            return;
        }
        // A client that prefers another method may have sent no proof, and is then asked for one.
        AuthMethod method = AuthMethod.named(plugin).orElse(offered);
        boolean answered = plugin.equals(method.pluginName()) && (method == offered || proof.length > 0);
        check(user, method, answered ? proof : challenge(method));
    }

    private byte[] challenge(AuthMethod method) throws IOException {
        channel.write(new PayloadWriter()
                .int1(Protocol.AUTH_SWITCH_HEADER)
                .terminatedText(method.pluginName())
                .bytes(nonce)
                .int1(0));
        channel.flush();
        return channel.read(MAX_PAYLOAD);
    }

    private void check(String user, AuthMethod method, byte[] proof) throws IOException {
        Account account = door.account();
        if (!MessageDigest.isEqual(method.proof(account.password(), nonce), proof) || !user.equals(account.user())) {
            throw new SqlError(
                    ErrorCode.ACCESS_DENIED,
                    "Access denied for user '%s'@'localhost' (using password: %s)"
                            .formatted(user, proof.length > 0 ? "YES" : "NO"));
        }
        if (method == AuthMethod.CACHING_SHA2) {
            channel.write(
                    new PayloadWriter().int1(Protocol.MORE_AUTH_DATA_HEADER).int1(AuthMethod.FAST_AUTH_SUCCESS));
        }
    }
}
