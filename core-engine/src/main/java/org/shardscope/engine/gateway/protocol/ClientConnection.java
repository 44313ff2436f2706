package org.shardscope.engine.gateway.protocol;

import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.shardscope.engine.gateway.protocol.ReplyWriter.RowFormat;
import org.shardscope.engine.gateway.session.GatewaySession;
import org.shardscope.engine.gateway.shard.Failures;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.PacketChannel;
import org.shardscope.engine.wire.PayloadReader;
import org.shardscope.engine.wire.Protocol;
import org.shardscope.engine.wire.Sockets;

/** One client, from its handshake to its last command, on one thread. */
final class ClientConnection {
    static final int MAX_PAYLOAD = 64 << 20;

    private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration HANG_UP_TIMEOUT = Duration.ofSeconds(2);

    private final Socket socket;
    private final ClientAdmission door;
    private final Handshake handshake;
    private final GatewaySession session;
    private final PreparedStatements prepared;
    private boolean multiStatements;

    ClientConnection(Socket socket, ClientAdmission door) throws IOException {
        this.socket = socket;
        this.door = door;
        socket.setTcpNoDelay(true);
        handshake = new Handshake(socket, door);
        session = new GatewaySession(door.services(), "localhost:" + socket.getPort(), () -> Sockets.close(socket));
        session.watchClient(this::hasLeft);
        prepared = new PreparedStatements(session);
    }

    void serve() throws IOException {
        try (session) {
            logIn();
            PacketChannel channel = handshake.channel();
            ReplyWriter out = new ReplyWriter(handshake, session);
            out.ok();
            do {
                channel.flush();
            } while (!session.isEnding() && command(new PayloadReader(channel.read(MAX_PAYLOAD)), out));
        } catch (SqlError fatal) {
            hangUp(fatal);
        }
    }

    /** Only for the session's own thread, in the middle of a command. */
    private boolean hasLeft() {
        try {
            socket.setSoTimeout(1);
            try {
                handshake.channel().awaitInput();
            } catch (SocketTimeoutException silent) {
                // A client that waits for its reply sends nothing.
            }
            socket.setSoTimeout(0);
            return false;
        } catch (IOException gone) {
            return true;
        }
    }

    private void logIn() throws IOException {
        Future<?> deadline = Sockets.closeAfter(HANDSHAKE_TIMEOUT, socket);
        try {
            start(handshake.logIn(session.id()));
        } finally {
            deadline.cancel(false);
        }
        if (!handshake.isOurs()) {
            session.serveApplication();
        }
        multiStatements = handshake.has(Protocol.CLIENT_MULTI_STATEMENTS);
        if (handshake.has(Protocol.CLIENT_LOCAL_FILES)) {
            session.readFilesFrom(name ->
                    new UploadedFile(handshake.channel(), session.charsets().encodeName(name)));
        }
    }

    private void start(Handshake.Login login) {
        prepared.closeAll();
        session.logIn(login.collationId(), handshake.has(Protocol.CLIENT_FOUND_ROWS), login.database());
    }

    /** Returns false when the client says goodbye. */
    private boolean command(PayloadReader in, ReplyWriter out) throws IOException {
        int command = in.int1();
        if (command == Protocol.COM_CHANGE_USER) {
            // A failure ends the connection.
            start(handshake.changeUser(in));
            out.ok();
        } else if (command != Protocol.COM_QUIT) {
            try {
                answer(command, in, out);
            } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
                out.error(Failures.toSqlError(e));
            }
        }
        return command != Protocol.COM_QUIT;
    }

    private void answer(int command, PayloadReader in, ReplyWriter out) throws IOException {
        switch (command) {
            case Protocol.COM_QUERY -> query(text(in.rest()), out);
            case Protocol.COM_PING -> out.ok();
            case Protocol.COM_INIT_DB -> run(new Statement.Use(text(in.rest())), out);
            case Protocol.COM_PROCESS_KILL -> run(new Statement.Kill(false, Literal.of(in.fixed(4))), out);
            case Protocol.COM_FIELD_LIST ->
                out.fields(session.prepare("SELECT * FROM " + Printer.identifier(text(in.terminatedBytes())))
                        .columns());
            case Protocol.COM_STATISTICS ->
                out.text(door.services()
                        .stats()
                        .summary(door.services().sessions().count()));
            case Protocol.COM_STMT_PREPARE -> prepared.prepare(text(in.rest()), out);
            case Protocol.COM_STMT_EXECUTE -> out.reply(prepared.execute(in), RowFormat.BINARY, false);
            case Protocol.COM_STMT_SEND_LONG_DATA -> prepared.addLongData(in);
            case Protocol.COM_STMT_CLOSE -> prepared.close(in);
            case Protocol.COM_STMT_RESET -> {
                prepared.reset(in);
                out.ok();
            }
            case Protocol.COM_SET_OPTION -> {
                multiStatements = in.int2() == 0;
                out.end(0, 0);
            }
            case Protocol.COM_RESET_CONNECTION -> {
                prepared.closeAll();
                session.reset();
                out.ok();
            }
            default -> throw new SqlError(ErrorCode.UNKNOWN_COMMAND, "Unknown command");
        }
    }

    private void query(String sql, ReplyWriter out) throws IOException {
        List<String> statements = multiStatements ? session.split(sql) : List.of(sql);
        for (int i = 0; i < statements.size(); i++) {
            out.reply(session.execute(statements.get(i)), RowFormat.TEXT, i + 1 < statements.size());
        }
    }

    private void run(Statement statement, ReplyWriter out) throws IOException {
        out.reply(session.execute(statement), RowFormat.TEXT, false);
    }

    private String text(byte[] bytes) {
        return session.charsets().decode(bytes);
    }

    /** Closing with input unread would reset the connection, and the client could lose the error. */
    private void hangUp(SqlError error) throws IOException {
        Future<?> deadline = Sockets.closeAfter(HANG_UP_TIMEOUT, socket);
        try {
            new ReplyWriter(handshake, session).error(error);
            handshake.channel().flush();
            socket.shutdownOutput();
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        } finally {
            deadline.cancel(false);
        }
    }
}
