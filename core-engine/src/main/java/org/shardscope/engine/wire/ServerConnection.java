package org.shardscope.engine.wire;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;

/**
 * A connection to a MariaDB or MySQL server, which takes utf8mb4 and returns each column in its own character set.
 *
 * <p>Queries may be pipelined: {@link #send} several, then {@link #receive} each reply in turn. One thread uses it at
 * a time, though any thread may {@link #abort} it.
 */
public final class ServerConnection implements AutoCloseable {

    static final int MAX_PAYLOAD = 1 << 30;
    /** A slow client holds back its servers, which must not hang up over that. */
    private static final String BASE_SETTINGS =
            "SET NAMES utf8mb4, character_set_results = NULL, autocommit = 1, net_write_timeout = 86400";

    private static final Duration LOGIN_TIMEOUT = Duration.ofSeconds(20);

    private final ServerAddress address;
    private final Socket socket;
    private final PacketChannel channel;
    private final ServerLogin.Greeting greeting;
    private int awaitedReplies;
    private @Nullable Rows unfinished;
    private int status;
    private int warnings;

    private ServerConnection(ServerAddress address, Socket socket, boolean foundRows) throws IOException {
        this.address = address;
        this.socket = socket;
        socket.connect(new InetSocketAddress(address.host(), address.port()));
        socket.setTcpNoDelay(true);
        channel = new PacketChannel(socket.getInputStream(), socket.getOutputStream());
        greeting = new ServerLogin(channel, address).logIn(foundRows);
    }

    public static ServerConnection open(ServerAddress address) {
        return open(address, false);
    }

    /** With {@code foundRows}, an UPDATE reports the rows it matched rather than those it changed. */
    public static ServerConnection open(ServerAddress address, boolean foundRows) {
        Socket socket = new Socket(Proxy.NO_PROXY);
        Future<?> deadline = Sockets.closeAfter(LOGIN_TIMEOUT, socket);
        try {
            ServerConnection connection = new ServerConnection(address, socket, foundRows);
            connection.update(BASE_SETTINGS);
            return connection;
        } catch (IOException e) {
            Sockets.close(socket);
            throw new SqlError(
                    ErrorCode.SERVER_UNREACHABLE, "Cannot reach the server at " + address + ": " + e.getMessage());
        } catch (SqlError e) {
            Sockets.close(socket);
            throw e;
        } finally {
            deadline.cancel(false);
        }
    }

    public String serverVersion() {
        return greeting.serverVersion();
    }

    public ServerKind kind() {
        return serverVersion().contains("MariaDB") ? ServerKind.MARIADB : ServerKind.MYSQL;
    }

    /** The id by which the server's KILL knows this connection. */
    public long id() {
        return greeting.connectionId();
    }

    /** The status flags of the last reply that succeeded. */
    public int status() {
        return status;
    }

    /** The warning count of the last reply that was read to its end. */
    public int warnings() {
        return warnings;
    }

    public boolean isOpen() {
        return !socket.isClosed();
    }

    /** Whether every reply has been read to its end. */
    public boolean isIdle() {
        return awaitedReplies == 0 && unfinished == null;
    }

    public Reply execute(String sql) {
        send(sql);
        return receive();
    }

    /** Runs a statement that returns rows, and reads them all. */
    public List<Row> query(String sql) {
        return execute(sql) instanceof RowStream rows ? rows.toList() : List.of();
    }

    /** Runs a statement for its effect, discarding any rows. */
    public Ok update(String sql) {
        send(sql);
        return receiveOk();
    }

    /** Queues a query, which leaves at the next {@link #flush} or {@link #receive}. */
    public void send(String sql) {
        command(new PayloadWriter().int1(Protocol.COM_QUERY).bytes(SqlText.encode(sql)));
        awaitedReplies++;
    }

    public void flush() {
        try {
            channel.flush();
        } catch (IOException e) {
            throw lost(e);
        }
    }

    /** Reads the reply to the oldest unanswered query. The rows of the one before must be finished or closed. */
    public Reply receive() {
        byte[] first = firstPacket();
        if (Packets.header(first) == Protocol.OK_HEADER) {
            return readOk(first);
        }
        Rows rows = new Rows(readColumns((int) new PayloadReader(first).lengthEncoded()));
        unfinished = rows;
        return rows;
    }

    /** Reads the next reply, discarding any rows. */
    public Ok receiveOk() {
        return switch (receive()) {
            case Ok ok -> ok;
            case RowStream rows -> {
                rows.toList();
                yield Ok.EMPTY;
            }
        };
    }

    /** Has the server prepare the statement, and reports its parameters and result columns. */
    public Description describe(String sql) {
        command(new PayloadWriter().int1(Protocol.COM_STMT_PREPARE).bytes(SqlText.encode(sql)));
        awaitedReplies++;
        PayloadReader in = new PayloadReader(firstPacket()).skip(1);
        int statement = in.int4();
        int columnCount = in.int2();
        int parameterCount = in.int2();
        List<ColumnDefinition> parameters = readColumns(parameterCount);
        List<ColumnDefinition> columns = readColumns(columnCount);
        command(new PayloadWriter().int1(Protocol.COM_STMT_CLOSE).int4(statement));
        return new Description(parameters, columns);
    }

    /** Sends a command that the server answers with packets without end, which {@link #nextOfStream} reads. */
    public void startStream(PayloadWriter command) {
        command(command);
        awaitedReplies++;
        flush();
    }

    public byte[] nextOfStream() {
        return read();
    }

    /** Queues what makes the server's session as it was just after {@link #open}. */
    public void sendReset() {
        command(new PayloadWriter().int1(Protocol.COM_RESET_CONNECTION));
        awaitedReplies++;
        send(BASE_SETTINGS);
    }

    /** Reads the replies to all that was sent, discarding any rows. */
    public void catchUp() {
        while (awaitedReplies > 0) {
            receiveOk();
        }
    }

    /** Whether the server still answers. */
    public boolean ping() {
        try {
            command(new PayloadWriter().int1(Protocol.COM_PING));
            awaitedReplies++;
            receive();
            return true;
        } catch (SqlError e) {
            abort();
            return false;
        }
    }

    /** Drops the connection at once, from any thread. The server rolls back what was not prepared or committed. */
    public void abort() {
        Sockets.close(socket);
    }

    @Override
    public void close() {
        try {
            if (isOpen() && isIdle()) {
                // Without this the server logs an aborted connection.
                command(new PayloadWriter().int1(Protocol.COM_QUIT));
                flush();
            }
        } catch (SqlError alreadyGone) {
            // The aim is reached.
        } finally {
            abort();
        }
    }

    private void command(PayloadWriter payload) {
        try {
            channel.sequence(0);
            channel.write(payload);
        } catch (IOException e) {
            throw lost(e);
        }
    }

    private byte[] firstPacket() {
        if (isOpen() && (unfinished != null || awaitedReplies == 0)) {
            throw new IllegalStateException("replies are out of step with queries");
        }
        flush();
        awaitedReplies--;
        return read();
    }

    private List<ColumnDefinition> readColumns(int count) {
        List<ColumnDefinition> columns = new ArrayList<>(count);
        try {
            while (columns.size() < count) {
                columns.add(Packets.readColumn(read()));
            }
        } catch (SqlError e) {
            abort();
            throw e;
        }
        return columns;
    }

    private Ok readOk(byte[] payload) {
        PayloadReader in = new PayloadReader(payload).skip(1);
        long affectedRows = in.lengthEncoded();
        long lastInsertId = in.lengthEncoded();
        status = in.int2();
        warnings = in.int2();
        return new Ok(affectedRows, lastInsertId, warnings, in.remaining() > 0 ? in.lengthEncodedText() : "");
    }

    private byte[] read() {
        byte[] payload;
        try {
            if (!isOpen()) {
                throw new IOException("the connection was closed");
            }
            payload = channel.read(MAX_PAYLOAD);
        } catch (IOException | SqlError e) {
            throw lost(e);
        }
        if (Packets.header(payload) != Protocol.ERROR_HEADER) {
            return payload;
        }
        unfinished = null;
        warnings = 0;
        SqlError error = Packets.readError(payload);
        // The server hangs up after these, and a client that saw their state would think its own connection gone.
        if (error.sqlState().startsWith("08") || error.is(ErrorCode.CONNECTION_KILLED)) {
            throw lost(error);
        }
        throw error;
    }

    private SqlError lost(Exception cause) {
        abort();
        unfinished = null;
        return new SqlError(
                ErrorCode.CONNECTION_LOST,
                "Lost the connection to the server at " + address + ": " + cause.getMessage());
    }

    private final class Rows implements RowStream {
        private final List<ColumnDefinition> columns;

        Rows(List<ColumnDefinition> columns) {
            this.columns = columns;
        }

        @Override
        public List<ColumnDefinition> columns() {
            return columns;
        }

        @Override
        public @Nullable Row next() {
            if (unfinished != this) {
                return null;
            }
            byte[] payload = read();
            // A row starts with the same byte only if its first cell fills a whole packet.
            if (Packets.header(payload) == Protocol.EOF_HEADER && payload.length < PacketChannel.MAX_FRAME) {
                readOk(payload);
                unfinished = null;
                return null;
            }
            return new Row(payload, columns.size());
        }

        @Override
        public void close() {
            try {
                while (unfinished == this) {
                    next();
                }
            } catch (SqlError inUnwantedRows) {
                // Nobody asked for those rows.
            }
        }
    }
}
