package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.shardscope.collations.CharacterSet;
import org.shardscope.engine.gateway.session.charset.ValuesAsSql;
import org.shardscope.engine.gateway.session.input.PreparedSql;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** SQL's PREPARE, EXECUTE and DEALLOCATE PREPARE. */
final class NamedStatements {

    private static final int MAX_STATEMENTS = 1_000;

    private final SessionState session;
    private final SessionQueries queries;

    NamedStatements(SessionState session, SessionQueries queries) {
        this.session = session;
        this.queries = queries;
    }

    /** The statement that an EXECUTE stands for. */
    Statement bind(Statement.Execute execute) {
        return find(execute.name())
                .bind(execute.values().isEmpty() ? List.of() : values(execute.values()), PreparedSql.Caller.EXECUTE);
    }

    Ok deallocate(String name) {
        session.namedStatements.remove(key(name), find(name));
        return Ok.EMPTY;
    }

    Ok prepare(Statement.Prepare prepare) {
        String name = key(prepare.name());
        session.namedStatements.remove(name);
        if (session.namedStatements.size() >= MAX_STATEMENTS) {
            throw new SqlError(
                    ErrorCode.TOO_MANY_PREPARED_STATEMENTS,
                    "Can't create more than " + MAX_STATEMENTS + " named statements in one session");
        }
        RowStream result = queries.evaluate(List.of(prepare.source()));
        byte[] sql = requireNonNullElse(result.toList().getFirst().bytes(0), SqlText.encode("NULL"));
        CharacterSet charset = session.services
                .server()
                .collation(result.columns().getFirst().type().collationId())
                .characterSet();
        Statement statement = Parser.parse(charset.decode(sql), session.dialect);
        if (statement instanceof Statement.Prepare
                || statement instanceof Statement.Execute
                || statement instanceof Statement.Deallocate) {
            throw new SqlError(
                    ErrorCode.CANNOT_PREPARE, "This command is not supported in the prepared statement protocol yet");
        }
        session.namedStatements.put(name, new DataStatements(session).prepare(statement));
        return new Ok(0, 0, 0, "Statement prepared");
    }

    /** Literals, so that the planner can route by them. */
    private List<Expression> values(List<Expression> given) {
        RowStream result = queries.evaluate(given);
        Row row = result.toList().getFirst();
        List<Expression> values = new ArrayList<>();
        for (int i = 0; i < row.size(); i++) {
            String constant =
                    ValuesAsSql.forUserVariable(row, i, result.columns().get(i).type(), session.services.server());
            Expression value = Parser.parseExpression(constant, session.dialect);
            values.add(value.children().isEmpty() ? value : value.children().getFirst());
        }
        return values;
    }

    private PreparedSql find(String name) {
        PreparedSql statement = session.namedStatements.get(key(name));
        if (statement == null) {
            throw new SqlError(
                    ErrorCode.UNKNOWN_PREPARED_STATEMENT, "Unknown prepared statement handler (" + name + ")");
        }
        return statement;
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
