package org.shardscope.engine.gateway.protocol;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.shardscope.engine.gateway.session.GatewaySession;
import org.shardscope.engine.gateway.session.charset.ResultConversion;
import org.shardscope.engine.gateway.session.input.PreparedSql;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.FieldType;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.PacketChannel;
import org.shardscope.engine.wire.Packets;
import org.shardscope.engine.wire.PayloadWriter;
import org.shardscope.engine.wire.Protocol;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** Writes replies as one client wants them. */
final class ReplyWriter {
    private static final int MAX_WARNINGS = 0xFFFF;

    enum RowFormat {
        TEXT,
        BINARY
    }

    private final PacketChannel channel;
    private final GatewaySession session;
    private final boolean eofPackets;
    private final boolean tracksSession;

    ReplyWriter(Handshake handshake, GatewaySession session) {
        this.channel = handshake.channel();
        this.session = session;
        this.tracksSession = handshake.has(Protocol.CLIENT_SESSION_TRACK);
        this.eofPackets = !handshake.has(Protocol.CLIENT_DEPRECATE_EOF);
    }

    /** {@code more} tells the client that another reply follows. */
    void reply(Reply reply, RowFormat format, boolean more) throws IOException {
        int extraStatus = more ? Protocol.STATUS_MORE_RESULTS : 0;
        switch (reply) {
            case Ok ok -> ok(Protocol.OK_HEADER, ok, extraStatus);
            case RowStream rows -> {
                try (rows) {
                    rows(rows, format, extraStatus);
                }
            }
        }
    }

    void ok() throws IOException {
        ok(Protocol.OK_HEADER, Ok.EMPTY, 0);
    }

    void error(SqlError error) throws IOException {
        channel.write(Packets.error(error, session.charsets()::encodeName));
    }

    void text(String text) throws IOException {
        channel.write(new PayloadWriter().bytes(SqlText.encode(text)));
    }

    void prepared(int statementId, PreparedSql description) throws IOException {
        channel.write(new PayloadWriter()
                .int1(Protocol.OK_HEADER)
                .int4(statementId)
                .int2(description.columns().size())
                .int2(description.parameterCount())
                .zeros(3));
        ColumnDefinition parameter = ColumnDefinition.computed(
                "?", new ColumnType(FieldType.VAR_STRING, ColumnType.BINARY_COLLATION, 0, ColumnType.BINARY_FLAG, 0));
        columns(Collections.nCopies(description.parameterCount(), parameter), 0);
        columns(session.charsets().results(description.columns()).columns(), 0);
    }

    /** The reply to COM_FIELD_LIST, where each column ends with its default. */
    void fields(List<ColumnDefinition> columns) throws IOException {
        for (ColumnDefinition column : session.charsets().results(columns).columns()) {
            channel.write(Packets.column(column, session.charsets()::encodeName).int1(0));
        }
        end(0, 0);
    }

    void end(int warnings, int extraStatus) throws IOException {
        if (eofPackets) {
            eof(warnings, extraStatus);
        } else {
            ok(Protocol.EOF_HEADER, new Ok(0, 0, warnings, ""), extraStatus);
        }
    }

    private void rows(RowStream rows, RowFormat format, int extraStatus) throws IOException {
        // An error before the first row is then the whole reply, which every client copes with.
        Row row = rows.next();
        ResultConversion conversion = session.charsets().results(rows.columns());
        channel.write(new PayloadWriter().lengthEncoded(conversion.columns().size()));
        columns(conversion.columns(), extraStatus);
        for (; row != null; row = rows.next()) {
            Row converted = conversion.convert(row);
            if (format == RowFormat.BINARY) {
                channel.write(BinaryRows.encode(converted, conversion.columns()));
            } else {
                channel.write(converted.payload(), converted.payload().length);
            }
        }
        end(session.warningCount(), extraStatus);
    }

    private void columns(List<ColumnDefinition> columns, int extraStatus) throws IOException {
        for (ColumnDefinition column : columns) {
            channel.write(Packets.column(column, session.charsets()::encodeName));
        }
        if (eofPackets && !columns.isEmpty()) {
            eof(0, extraStatus);
        }
    }

    private void eof(int warnings, int extraStatus) throws IOException {
        channel.write(new PayloadWriter()
                .int1(Protocol.EOF_HEADER)
                .int2(Math.min(warnings, MAX_WARNINGS))
                .int2(session.status() | extraStatus));
    }

    private void ok(int header, Ok ok, int extraStatus) throws IOException {
        byte[] changes = tracksSession && header == Protocol.OK_HEADER ? session.takeChanges() : new byte[0];
        PayloadWriter out = new PayloadWriter()
                .int1(header)
                .lengthEncoded(ok.affectedRows())
                .lengthEncoded(ok.lastInsertId())
                .int2(session.status() | extraStatus | (changes.length > 0 ? Protocol.STATUS_SESSION_CHANGED : 0))
                .int2(Math.min(ok.warnings(), MAX_WARNINGS));
        if (!ok.info().isEmpty() || changes.length > 0) {
            out.lengthEncodedBytes(SqlText.encode(ok.info()));
        }
        channel.write(changes.length == 0 ? out : out.lengthEncodedBytes(changes));
    }
}
