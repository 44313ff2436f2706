package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.collations.CharacterSet;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Parameters;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** SQL's PREPARE, EXECUTE and DEALLOCATE PREPARE. */
final class NamedStatements {
    static final Set<String> KEYWORDS = Set.of("prepare", "execute", "deallocate");

    private static final int MAX_STATEMENTS = 1_000;
    private static final String NAME = "\\s+`?([^`\\s;]+)`?";
    private static final Pattern PREPARE = Pattern.compile("(?is)prepare" + NAME + "\\s+from\\b(.+)");
    private static final Pattern EXECUTE = Pattern.compile("(?is)execute" + NAME + "(?:\\s+using\\b(.+)|[\\s;]*)");
    private static final Pattern DEALLOCATE = Pattern.compile("(?is)deallocate\\s+prepare" + NAME + "[\\s;]*");

    private final SessionState session;
    private final Queries queries;

    NamedStatements(SessionState session, Queries queries) {
        this.session = session;
        this.queries = queries;
    }

    /** {@code runner} runs the statement that an EXECUTE stands for. */
    Reply run(String text, Function<Statement, Reply> runner) {
        Matcher prepare = PREPARE.matcher(text);
        Matcher execute = EXECUTE.matcher(text);
        Matcher deallocate = DEALLOCATE.matcher(text);
        if (prepare.matches()) {
            return prepare(key(prepare), prepare.group(2));
        }
        if (execute.matches()) {
            Statement statement = find(execute);
            List<Expression> values = execute.group(2) == null ? List.of() : values(execute.group(2));
            if (values.size() != Parameters.count(statement)) {
                throw new SqlError(ErrorCode.WRONG_ARGUMENTS, "Incorrect arguments to EXECUTE");
            }
            return runner.apply(Parameters.bind(statement, values));
        }
        if (deallocate.matches()) {
            session.namedStatements.remove(key(deallocate), find(deallocate));
            return Ok.EMPTY;
        }
        throw SqlError.unsupported("this form of PREPARE or EXECUTE");
    }

    private Ok prepare(String name, String source) {
        session.namedStatements.remove(name);
        if (session.namedStatements.size() >= MAX_STATEMENTS) {
            throw new SqlError(
                    ErrorCode.TOO_MANY_PREPARED_STATEMENTS,
                    "Can't create more than " + MAX_STATEMENTS + " named statements in one session");
        }
        RowStream result = evaluate(source);
        byte[] sql = requireNonNullElse(result.toList().getFirst().bytes(0), SqlText.encode("NULL"));
        CharacterSet charset = session.services
                .server()
                .collation(result.columns().getFirst().type().collationId())
                .characterSet();
        Statement statement = Parser.parse(charset.decode(sql), session.dialect);
        if (statement instanceof Statement.Other other && KEYWORDS.contains(other.keyword())) {
            throw new SqlError(
                    ErrorCode.CANNOT_PREPARE, "This command is not supported in the prepared statement protocol yet");
        }
        // As on a server, an unknown table or column is an error now.
        var _ = new DataStatements(session).describe(statement);
        session.namedStatements.put(name, statement);
        return new Ok(0, 0, 0, "Statement prepared");
    }

    /** Literals, so that the planner can route by them. */
    private List<Expression> values(String list) {
        RowStream result = evaluate(list);
        Row row = result.toList().getFirst();
        List<Expression> values = new ArrayList<>();
        for (int i = 0; i < row.size(); i++) {
            String constant =
                    Constants.forUserVariable(row, i, result.columns().get(i).type(), session.services.server());
            Expression value = Parser.parseExpression(constant, session.dialect);
            values.add(value.children().isEmpty() ? value : value.children().getFirst());
        }
        return values;
    }

    private RowStream evaluate(String list) {
        return queries.evaluate(((Statement.Do) Parser.parse("DO " + list, session.dialect)).expressions());
    }

    private Statement find(Matcher named) {
        Statement statement = session.namedStatements.get(key(named));
        if (statement == null) {
            throw new SqlError(
                    ErrorCode.UNKNOWN_PREPARED_STATEMENT,
                    "Unknown prepared statement handler (" + named.group(1) + ")");
        }
        return statement;
    }

    private static String key(Matcher named) {
        return named.group(1).toLowerCase(Locale.ROOT);
    }
}
