package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.SystemVariable;
import org.shardscope.engine.sql.Statement.Access;
import org.shardscope.engine.sql.Statement.Begin;
import org.shardscope.engine.sql.Statement.Commit;
import org.shardscope.engine.sql.Statement.LockTables;
import org.shardscope.engine.sql.Statement.Other;
import org.shardscope.engine.sql.Statement.Rollback;
import org.shardscope.engine.sql.Statement.RollbackTo;
import org.shardscope.engine.sql.Statement.SetTransaction;
import org.shardscope.engine.sql.Statement.SetVariables;
import org.shardscope.engine.sql.Statement.UnlockTables;
import org.shardscope.engine.sql.Statement.Use;

/** Reads the statements that change a session: SET, USE, transactions and table locks. */
final class SessionParser {
    private SessionParser() {}

    static Statement set(Tokens in) {
        in.expect("set");
        if (in.dialect.isMariaDb() && in.accept("statement")) {
            return withVariables(in);
        }
        if (in.atAny("password", "role") || in.at("default", "role") || in.at("resource", "group")) {
            return new Other("set", in.finishText());
        }
        if (in.at("transaction") || (atScope(in) && in.peek(1).key().equals("transaction"))) {
            return transaction(in);
        }
        List<Statement.Setting> settings = new ArrayList<>();
        // A scope word also holds for the bare names after it.
        SystemVariable.Scope scope = SystemVariable.Scope.SESSION;
        do {
            if (atScope(in)) {
                scope = PrimaryParser.scope(in.take().key());
            }
            settings.add(setting(in, scope));
        } while (in.accept(","));
        return new SetVariables(settings);
    }

    private static Statement withVariables(Tokens in) {
        List<Statement.Setting> settings = in.list(list -> {
            SystemVariable variable =
                    new SystemVariable(SystemVariable.Scope.SESSION, PrimaryParser.variableName(list));
            list.expectAny("=", ":=");
            return new Statement.Setting.Variable(variable, variableValue(list));
        });
        in.expect("for");
        return in.atAny("select", "with", "(", "values", "insert", "replace", "update", "delete")
                ? new Statement.WithVariables(settings, Parser.readOrWrite(in))
                : new Other("set", in.finishText());
    }

    /** A Vitess target may be written without quotes, as in {@code USE shop@replica}. */
    static Use use(Tokens in) {
        in.expect("use");
        String database = in.atEnd() || in.at(Token.Kind.USER_VARIABLE) ? "" : in.name();
        return new Use(
                in.at(Token.Kind.USER_VARIABLE) ? database + "@" + in.take().value() : database);
    }

    static Statement begin(Tokens in) {
        if (in.accept("begin")) {
            if (in.at("not", "atomic")) {
                return new Other("begin", in.finishCompoundText());
            }
            in.accept("work");
            return new Begin(Access.UNSPECIFIED, false);
        }
        if (!in.accept("start", "transaction")) {
            return new Other("start", in.finishText());
        }
        Access access = Access.UNSPECIFIED;
        boolean snapshot = false;
        for (boolean more = !in.atEnd(); more; more = in.accept(",")) {
            if (in.accept("with")) {
                in.expect("consistent", "snapshot");
                snapshot = true;
            } else {
                access = access(in, access);
            }
        }
        return new Begin(access, snapshot);
    }

    static Statement commitOrRollback(Tokens in) {
        boolean commit = in.take().key().equals("commit");
        in.accept("work");
        if (!commit && in.accept("to")) {
            if (in.peek(1).kind() == Token.Kind.WORD || in.peek(1).kind() == Token.Kind.NAME) {
                in.expect("savepoint");
            }
            return new RollbackTo(in.name());
        }
        boolean chain = false;
        if (in.accept("and")) {
            chain = !in.accept("no");
            in.expect("chain");
        }
        boolean release = !in.accept("no", "release") && !chain && in.accept("release");
        return commit ? new Commit(chain, release) : new Rollback(chain, release);
    }

    static Statement lock(Tokens in) {
        String keyword = in.take().key();
        if (!in.acceptAny("table", "tables")) {
            return new Other(keyword, in.finishText());
        }
        return keyword.equals("lock") ? new LockTables(in.list(SessionParser::tableLock)) : new UnlockTables();
    }

    private static LockTables.TableLock tableLock(Tokens in) {
        TableName table = in.tableName();
        String alias = TableParser.alias(in);
        if (in.accept("read")) {
            return new LockTables.TableLock(table, alias, in.accept("local") ? "read local" : "read");
        }
        in.accept("low_priority");
        return new LockTables.TableLock(table, alias, in.expectAny("write"));
    }

    private static boolean atScope(Tokens in) {
        return PrimaryParser.scope(in.key()) != SystemVariable.Scope.UNSPECIFIED;
    }

    private static Statement.Setting setting(Tokens in, SystemVariable.Scope scope) {
        if (in.accept("names")) {
            return new Statement.Setting.Names(nameOrDefault(in), in.accept("collate") ? nameOrDefault(in) : null);
        }
        if (acceptCharset(in)) {
            return new Statement.Setting.CharacterSet(nameOrDefault(in));
        }
        if (in.at(Token.Kind.USER_VARIABLE)) {
            String name = in.take().value();
            in.expectAny("=", ":=");
            return new Statement.Setting.User(name, ExpressionParser.expression(in));
        }
        SystemVariable variable = in.at("@@")
                ? PrimaryParser.systemVariable(in)
                : new SystemVariable(scope, PrimaryParser.variableName(in));
        in.expectAny("=", ":=");
        return new Statement.Setting.Variable(variable, variableValue(in));
    }

    static boolean acceptCharset(Tokens in) {
        return in.accept("charset") || in.accept("character", "set") || in.accept("char", "set");
    }

    private static Expression variableValue(Tokens in) {
        if (in.atAny("on", "all", "binary", "row", "system")
                && (in.peek(1).kind() == Token.Kind.END
                        || List.of(",", ";").contains(in.peek(1).key()))) {
            return Literal.string(in.take().value());
        }
        Expression value = ExpressionParser.valueOrDefault(in);
        return value instanceof Column column && column.table() == null ? Literal.string(column.name()) : value;
    }

    private static @Nullable String nameOrDefault(Tokens in) {
        return in.accept("default") ? null : in.lowerCaseName();
    }

    private static SetTransaction transaction(Tokens in) {
        SystemVariable.Scope scope =
                atScope(in) ? PrimaryParser.scope(in.take().key()) : SystemVariable.Scope.UNSPECIFIED;
        in.expect("transaction");
        String isolation = null;
        Access access = Access.UNSPECIFIED;
        do {
            if (isolation == null && in.accept("isolation", "level")) {
                isolation = isolation(in).toUpperCase(Locale.ROOT);
            } else {
                access = access(in, access);
            }
        } while (in.accept(","));
        return new SetTransaction(scope, isolation, access);
    }

    private static String isolation(Tokens in) {
        return switch (in.expectAny("read", "repeatable", "serializable")) {
            case "read" -> "read-" + in.expectAny("committed", "uncommitted");
            case "repeatable" -> "repeatable-" + in.expectAny("read");
            default -> "serializable";
        };
    }

    private static Access access(Tokens in, Access earlier) {
        Token first = in.peek();
        in.expect("read");
        Access access = in.expectAny("only", "write").equals("only") ? Access.READ_ONLY : Access.READ_WRITE;
        if (earlier != Access.UNSPECIFIED && earlier != access) {
            throw in.errorAt(first);
        }
        return access;
    }
}
