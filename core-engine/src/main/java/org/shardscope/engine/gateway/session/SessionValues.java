package org.shardscope.engine.gateway.session;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.gateway.session.charset.ValuesAsSql;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.SystemVariable;
import org.shardscope.engine.sql.Rewriter;

/** Puts the session's own values where a statement asks for them, as a pooled connection would give another's. */
final class SessionValues extends Rewriter {

    private final SessionState session;

    private final boolean relaysInsertId;

    SessionValues(SessionState session) {
        this(session, false);
    }

    /** With {@code relaysInsertId} the server answers LAST_INSERT_ID(), since the statement itself changes it. */
    SessionValues(SessionState session, boolean relaysInsertId) {
        this.session = session;
        this.relaysInsertId = relaysInsertId;
    }

    static boolean mayChange(StatementFacts facts, SessionState session) {
        return facts.asksSession || !session.charsets.literalsPassUnchanged();
    }

    @Override
    public Expression expression(Expression expression) {
        if (expression instanceof Literal literal) {
            return session.charsets.literalsPassUnchanged() ? literal : session.charsets.exact(literal);
        }
        if (expression instanceof Expression.Binary || expression instanceof Expression.InList) {
            return expression.mapChildren(this::operand);
        }
        Literal value = valueOf(expression);
        if (value == null) {
            return super.expression(expression);
        }
        if (value.kind() != Literal.Kind.INTEGER) {
            return value;
        }
        // A bare number in ORDER BY would mean a position, and its type would depend on its size.
        if (isUnsigned(expression, value)) {
            return KeywordCall.cast(value, "unsigned");
        }
        // MariaDB casts a short number to INT, while its functions give BIGINT.
        return expression instanceof Call
                ? Call.of("coalesce", value, Literal.of(Long.MAX_VALUE))
                : KeywordCall.cast(value, "signed");
    }

    /** A plain literal here lets the planner route by it. */
    private Expression operand(Expression expression) {
        Literal value = valueOf(expression);
        return value != null ? value : expression(expression);
    }

    private static boolean isUnsigned(Expression asked, Literal value) {
        return new BigInteger(value.value()).bitLength() == Long.SIZE
                || (asked instanceof Call call
                        && (call.name().equals("last_insert_id") || call.name().equals("connection_id")));
    }

    private @Nullable Literal valueOf(Expression expression) {
        return switch (expression) {
            case SystemVariable variable ->
                variable.scope() == SystemVariable.Scope.GLOBAL
                        ? session.services.globals.valueOf(variable.name())
                        : GatewayVariables.valueOf(variable.name(), session);
            case Call call when call.schema() == null && call.arguments().isEmpty() -> function(call.name());
            case KeywordCall call when call.arguments().isEmpty() -> function(call.name());
            default -> null;
        };
    }

    private @Nullable Literal function(String name) {
        String keyspace = session.target.keyspace();
        return switch (name) {
            case "last_insert_id" -> relaysInsertId ? null : ValuesAsSql.unsigned(session.link.lastInsertId());
            case "row_count" -> Literal.of(session.rowCount);
            case "found_rows" -> Literal.of(session.foundRows.getAsLong());
            case "connection_id" -> Literal.of(session.id);
            case "user", "current_user", "session_user", "system_user" ->
                Literal.string(session.services.user + "@localhost");
            case "database", "schema" ->
                keyspace == null
                        ? Literal.NULL
                        : session.catalog().keyspaces().size() == 1 ? null : Literal.string(keyspace);
            default -> null;
        };
    }
}
