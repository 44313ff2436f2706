package org.shardscope.engine.gateway.protocol;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.gateway.session.GatewaySession;
import org.shardscope.engine.gateway.session.input.PreparedSql;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.PayloadReader;
import org.shardscope.engine.wire.Reply;

/** One client's prepared statements. Each run binds its values into the tree, which is then planned like any other. */
final class PreparedStatements {
    static final int MAX_STATEMENTS = 16_382;

    private static final int MAX_PARAMETERS = 0xFFFF;

    private static final class Prepared {
        final String sql;
        final PreparedSql statement;
        final int parameterCount;
        final Map<Integer, ByteArrayOutputStream> longData = new HashMap<>();
        int @Nullable [] types;
        /** COM_STMT_SEND_LONG_DATA has no reply, so its error waits for the next run. */
        @Nullable
        SqlError deferred;

        Prepared(String sql, PreparedSql statement) {
            this.sql = sql;
            this.statement = statement;
            this.parameterCount = statement.parameterCount();
        }
    }

    private final GatewaySession session;
    private final Map<Integer, Prepared> byId = new HashMap<>();
    private int lastId;
    private long longDataBytes;

    PreparedStatements(GatewaySession session) {
        this.session = session;
    }

    void prepare(String sql, ReplyWriter out) throws IOException {
        if (byId.size() >= MAX_STATEMENTS) {
            throw new SqlError(
                    ErrorCode.TOO_MANY_PREPARED_STATEMENTS,
                    "Can't create more than " + MAX_STATEMENTS + " prepared statements on one connection");
        }
        Prepared prepared = new Prepared(sql, session.prepare(sql));
        if (prepared.parameterCount > MAX_PARAMETERS) {
            throw new SqlError(ErrorCode.TOO_MANY_PLACEHOLDERS, "Prepared statement contains too many placeholders");
        }

        byId.put(++lastId, prepared);
        out.prepared(lastId, prepared.statement);
    }

    /** A request for a cursor gets all the rows at once, which the protocol allows. */
    Reply execute(PayloadReader in) {
        Prepared prepared = find(in.int4());
        try {
            if (prepared.deferred != null) {
                throw prepared.deferred;
            }
            in.skip(5);
            return session.execute(
                    prepared.statement.bind(
                            prepared.parameterCount == 0 ? List.of() : values(prepared, in),
                            PreparedSql.Caller.BINARY_PROTOCOL),
                    prepared.sql);
        } finally {
            clear(prepared);
        }
    }

    void addLongData(PayloadReader in) {
        Prepared prepared = in.remaining() < 6 ? null : byId.get(in.int4());
        if (prepared == null) {
            return;
        }
        int parameter = in.int2();
        if (parameter >= prepared.parameterCount) {
            prepared.deferred = wrongArguments();
        } else if (longDataBytes + in.remaining() > ClientConnection.MAX_PAYLOAD) {
            prepared.deferred =
                    SqlError.general("Parameters sent as long data are longer than 'max_allowed_packet' bytes");
        } else {
            longDataBytes += in.remaining();
            prepared.longData
                    .computeIfAbsent(parameter, _ -> new ByteArrayOutputStream())
                    .writeBytes(in.rest());
        }
    }

    void reset(PayloadReader in) {
        clear(find(in.int4()));
    }

    void close(PayloadReader in) {
        Prepared prepared = in.remaining() < 4 ? null : byId.remove(in.int4());
        if (prepared != null) {
            clear(prepared);
        }
    }

    void closeAll() {
        byId.clear();
        longDataBytes = 0;
    }

    private List<Literal> values(Prepared prepared, PayloadReader in) {
        byte[] nulls = in.bytes((prepared.parameterCount + 7) / 8);
        if (in.int1() != 0) {
            int[] sent = new int[prepared.parameterCount];
            Arrays.setAll(sent, _ -> in.int2());
            prepared.types = sent;
        }
        int[] types = prepared.types;
        List<Literal> values = new ArrayList<>(prepared.parameterCount);
        for (int i = 0; i < prepared.parameterCount; i++) {
            ByteArrayOutputStream longData = prepared.longData.get(i);
            if (longData == null && (nulls[i / 8] & 1 << (i % 8)) != 0) {
                // Connector/J sends no types while every value has been NULL.
                values.add(Literal.NULL);
            } else if (types == null) {
                throw wrongArguments();
            } else if (longData != null) {
                values.add(BinaryParameters.string(longData.toByteArray(), types[i], session.charsets()));
            } else {
                values.add(BinaryParameters.read(in, types[i], session.charsets()));
            }
        }
        return values;
    }

    private void clear(Prepared prepared) {
        prepared.longData.values().forEach(data -> longDataBytes -= data.size());
        prepared.longData.clear();
        prepared.deferred = null;
    }

    private Prepared find(int id) {
        Prepared prepared = byId.get(id);
        if (prepared == null) {
            throw new SqlError(
                    ErrorCode.UNKNOWN_PREPARED_STATEMENT,
                    "Unknown prepared statement handler (" + Integer.toUnsignedString(id) + ")");
        }
        return prepared;
    }

    private static SqlError wrongArguments() {
        return PreparedSql.wrongArguments(PreparedSql.Caller.BINARY_PROTOCOL);
    }
}
