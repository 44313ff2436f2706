package org.shardscope.engine.sql;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Statement.CallProcedure;
import org.shardscope.engine.sql.Statement.Ctes;
import org.shardscope.engine.sql.Statement.Describe;
import org.shardscope.engine.sql.Statement.Do;
import org.shardscope.engine.sql.Statement.Explain;
import org.shardscope.engine.sql.Statement.Kill;
import org.shardscope.engine.sql.Statement.NextValues;
import org.shardscope.engine.sql.Statement.Other;
import org.shardscope.engine.sql.Statement.Release;
import org.shardscope.engine.sql.Statement.Savepoint;
import org.shardscope.engine.sql.Statement.Vexplain;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * Reads the SQL of MySQL 8.4 and MariaDB 10.11. Every failure is a {@link SqlError}: 1064 for bad syntax, 1065 for an
 * empty statement, 1436 for nesting past the limit.
 */
public final class Parser {
    private static final Set<String> OTHER_KEYWORDS = Keywords.words("""
            backup binlog cache change checksum clone flush get grant handler help import install purge reset
            resignal restart revert revoke shutdown signal stop stream uninstall vstream xa""");

    private Parser() {}

    public static Statement parse(String sql) {
        return parse(sql, Dialect.DEFAULT);
    }

    /** One statement, with or without its semicolon. A comment alone succeeds on a server, so it is read as DO 0. */
    public static Statement parse(String sql, Dialect dialect) {
        Tokens in = new Tokens(sql, dialect);
        if (sql.chars().allMatch(c -> c == ';' || Characters.isSpace((char) c))) {
            throw new SqlError(ErrorCode.EMPTY_QUERY, "Query was empty");
        }
        Statement statement = in.atEnd() ? new Do(List.of(Literal.of(0))) : statement(in);
        while (in.at(";")) {
            in.take();
        }
        return finished(in, statement);
    }

    public static Expression parseExpression(String sql, Dialect dialect) {
        Tokens in = new Tokens(sql, dialect);
        return finished(in, ExpressionParser.expression(in));
    }

    private static <T> T finished(Tokens in, T result) {
        if (!in.at(Token.Kind.END)) {
            throw in.error();
        }
        return result;
    }

    private static Statement statement(Tokens in) {
        return switch (in.key()) {
            case "set" -> SessionParser.set(in);
            case "use" -> SessionParser.use(in);
            case "begin", "start" -> SessionParser.begin(in);
            case "commit", "rollback" -> SessionParser.commitOrRollback(in);
            case "lock", "unlock" -> SessionParser.lock(in);
            case "show" -> ShowParser.show(in);
            case "create", "alter", "drop", "rename", "truncate" -> DdlParser.ddl(in);
            case "explain", "describe", "desc" -> explain(in);
            case "vexplain" -> vexplain(in);
            case "load" -> LoadDataParser.read(in);
            case "savepoint", "release", "kill", "do", "call", "prepare", "execute", "deallocate" -> command(in);
            case "analyze", "optimize", "check", "repair" ->
                CommandParser.maintenance(in, in.take().key());
            default -> OTHER_KEYWORDS.contains(in.key()) ? new Other(in.key(), in.finishText()) : readOrWrite(in);
        };
    }

    static Statement readOrWrite(Tokens in) {
        if (in.atAny("insert", "replace")) {
            return WriteParser.insert(in);
        }
        if (atNextValues(in)) {
            in.expect("select", "next");
            Expression count = in.at("value") ? Literal.of(1) : SelectParser.rowCount(in);
            in.take();
            in.expect("from");
            return new NextValues(count, in.tableName());
        }
        Ctes with = QueryParser.ctes(in);
        return switch (in.key()) {
            case "update" -> WriteParser.update(in, with);
            case "delete" -> WriteParser.delete(in, with);
            default -> QueryParser.statement(in, with);
        };
    }

    private static boolean atNextValues(Tokens in) {
        return in.at("select", "next")
                && (in.peek(2).key().equals("value")
                        ? in.peek(3).key().equals("from")
                        : in.peek(3).key().equals("values") && in.peek(4).key().equals("from"));
    }

    private static Statement command(Tokens in) {
        return switch (in.take().key()) {
            case "savepoint" -> new Savepoint(in.name());
            case "release" -> {
                in.expect("savepoint");
                yield new Release(in.name());
            }
            case "kill" -> {
                in.acceptAny("hard", "soft");
                if (in.at("user") || in.at("query", "id")) {
                    yield new Other("kill", in.finishText());
                }
                yield new Kill(!in.accept("connection") && in.accept("query"), ExpressionParser.expression(in));
            }
            case "prepare" -> CommandParser.prepare(in);
            case "execute" -> CommandParser.execute(in);
            case "deallocate" -> CommandParser.deallocate(in);
            case "do" -> new Do(in.list(ExpressionParser::expression));
            default ->
                new CallProcedure(
                        in.tableName(), in.at("(") ? in.bracketedOrEmpty(ExpressionParser::expression) : List.of());
        };
    }

    private static Statement explain(Tokens in) {
        in.take();
        StringJoiner options = new StringJoiner(" ");
        while (in.atAny("analyze", "extended", "partitions") || in.at("format", "=")) {
            options.add(
                    in.accept("format", "=")
                            ? "format=" + Printer.identifier(in.lowerCaseName())
                            : in.take().key());
        }
        if (in.at("for")) {
            return new Other("explain", in.finishText());
        }
        if (options.length() == 0 && in.atName()) {
            return new Describe(in.tableName(), in.atEnd() ? null : in.nameOrString());
        }
        return new Explain(options.toString(), readOrWrite(in));
    }

    private static Vexplain vexplain(Tokens in) {
        in.take();
        List<String> comments = in.peek().comments();
        Vexplain.Kind kind = in.atAny("plan", "queries", "all", "trace", "keys")
                ? Vexplain.Kind.valueOf(in.take().key().toUpperCase(Locale.ROOT))
                : Vexplain.Kind.PLAN;
        return new Vexplain(kind, comments, readOrWrite(in));
    }
}
